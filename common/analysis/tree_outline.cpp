#include "common/analysis/tree_outline.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <queue>

namespace tickwood {
namespace {

// Shares of the whole tree.
constexpr double smallShare = 0.001; ///< Smaller callees are listed only as examples.
constexpr double majorShare = 0.02;  ///< Chains are cut to make room for what is above this.
constexpr double levelShare = 0.01;  ///< A level that keeps this much from the next ends a chain.
constexpr double chainShare = 0.03;  ///< So do levels that keep this much together.

constexpr double roundingShare =
    0.003; ///< Of a caller. So little is lost in rounding to three digits.
constexpr std::size_t exampleCount = 3;
constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
/// The fewest levels that one row replaces, in the order in which they are tried.
constexpr std::array<std::size_t, 5> chainLengths{unlimited, 8, 5, 3, 2};

/// Lists the heaviest callee of `caller` that is not yet listed.
struct Step {
  double worth = 0;
  PathIndex caller = rootPath;
  std::size_t callee = 0; ///< Its place among the caller's.

  auto operator<=>(const Step &) const = default;
};

class Outliner {
public:
  Outliner(const Profile &profile, const CallTree &tree, std::span<const PathTimes> times,
           const OutlineOptions &options)
      : tree(tree), times(times), options(options), weights(pathWeights(tree, profile.run.timing)),
        order(sortWeights(profile, tree, options.sort)), children(tree, weights),
        listed(tree.size()) {}

  std::vector<OutlineRow> withinLimits() && {
    const std::vector<unsigned> depths = pathDepths(tree);
    for (PathIndex path = 1; path < tree.size(); ++path)
      if (depths[path] <= options.maxDepth.value_or(depths[path]) &&
          weights[path] >= ofWhole(options.minShare.value_or(0)))
        ++listed[tree[path].parent];
    layOut(unlimited, unlimited);
    return std::move(rows);
  }

  std::vector<OutlineRow> fittingScreen() && {
    const std::vector<Step> steps = chooseSteps();
    const auto fits = [&](std::size_t stepCount, std::size_t chainLength) {
      std::ranges::fill(listed, 0);
      for (const Step &step : std::span(steps).first(stepCount))
        ++listed[step.caller];
      return layOut(chainLength, options.maxRows);
    };
    const auto isMajor = [&](const Step &step) { return step.worth >= ofWhole(majorShare); };
    const std::size_t majorSteps = std::ranges::find_if_not(steps, isMajor) - steps.begin();
    const std::size_t chainLength =
        *std::find_if(chainLengths.begin(), chainLengths.end() - 1,
                      [&](std::size_t length) { return fits(majorSteps, length); });
    // A chain takes more rows until it is long enough to cut, so fitting is not monotonic.
    std::size_t stepCount = steps.size();
    while (!fits(stepCount, chainLength) && stepCount > 0)
      stepCount -= 1 + (stepCount / 256);
    return std::move(rows);
  }

private:
  [[nodiscard]] double ofWhole(double share) const { return share * weights[rootPath]; }

  /// Best first. A step is worth the geometric mean of the callee and all that is unlisted beside
  /// it, so that a large rest is broken up although each of its functions is small.
  [[nodiscard]] std::vector<Step> chooseSteps() const {
    const bool allFit = tree.size() <= options.maxRows + 1;
    std::vector<double> unlisted(tree.size());
    for (PathIndex path = 1; path < tree.size(); ++path)
      unlisted[tree[path].parent] += weights[path];
    std::priority_queue<Step> candidates;
    const auto offer = [&](PathIndex caller, std::size_t callee) {
      if (callee >= children[caller].size())
        return;
      const double weight = weights[children[caller][callee]];
      const bool isExample = callee < exampleCount && unlisted[caller] >= ofWhole(majorShare);
      if (allFit || isExample || weight >= ofWhole(smallShare))
        candidates.push({std::sqrt(weight * std::max(weight, unlisted[caller])), caller, callee});
    };

    std::vector<Step> steps;
    offer(rootPath, 0);
    for (std::size_t forks = 0; !candidates.empty() && forks < options.maxRows;) {
      const Step step = steps.emplace_back(candidates.top());
      candidates.pop();
      const PathIndex path = children[step.caller][step.callee];
      unlisted[step.caller] -= weights[path];
      forks += step.callee > 0 ? 1 : 0;
      offer(step.caller, step.callee + 1);
      offer(path, 0);
    }
    return steps;
  }

  /// Makes the rows of what is listed. Returns whether `maxRows` hold them.
  bool layOut(std::size_t chainLength, std::size_t maxRows) {
    rows.clear();
    pending.clear();
    queueCallees(rootPath, 0);
    while (!pending.empty() && rows.size() < maxRows) {
      const OutlineRow row = rows.emplace_back(pending.back());
      pending.pop_back();
      if (row.kind == OutlineRow::Kind::Path && listed[row.path] > 0 && !cutChain(row, chainLength))
        queueCallees(row.path, row.depth + 1);
    }
    return pending.empty();
  }

  [[nodiscard]] bool isLostInRounding(PathIndex caller, std::span<const PathIndex> callees) const {
    double weight = 0;
    for (const PathIndex path : callees)
      weight += weights[path];
    return weight <= roundingShare * weights[caller];
  }

  [[nodiscard]] OutlineRow rowOf(PathIndex path, unsigned depth) const {
    const bool hidesAny = listed[path] == 0 && !isLostInRounding(path, children[path]);
    return {.depth = depth,
            .path = path,
            .unlistedCallees = hidesAny ? children[path].size() : 0,
            .calls = tree[path].metrics.calls,
            .times = times[path]};
  }

  [[nodiscard]] OutlineRow joined(OutlineRow::Kind kind, std::span<const PathIndex> paths,
                                  unsigned depth) const {
    OutlineRow row{.kind = kind, .depth = depth, .path = paths.front(), .pathCount = paths.size()};
    for (const PathIndex path : paths) {
      row.calls += tree[path].metrics.calls;
      row.times.self += times[path].self;
      if (kind == OutlineRow::Kind::Others || path == row.path)
        row.times.total += times[path].total;
    }
    return row;
  }

  /// Queues the row that makes the callees of `caller` add up.
  void queueRest(PathIndex caller, std::span<const PathIndex> rest, unsigned depth) {
    if (isLostInRounding(caller, rest))
      return;
    const bool isNamed = rest.size() == 1 && tree[rest[0]].parent == caller && !options.minShare;
    pending.push_back(isNamed ? rowOf(rest[0], depth)
                              : joined(OutlineRow::Kind::Others, rest, depth));
  }

  void queueCallees(PathIndex path, unsigned depth) {
    const std::size_t count = listed[path];
    queueRest(path, children[path].subspan(count), depth);
    for (const PathIndex callee : children[path].first(count))
      pending.push_back(rowOf(callee, depth));
    std::sort(pending.end() - count, pending.end(), [&](const OutlineRow &a, const OutlineRow &b) {
      return std::pair{order[a.path], b.path} < std::pair{order[b.path], a.path};
    });
  }

  /// Replaces by one row the levels below `row` that only pass their time on, if there are enough.
  bool cutChain(const OutlineRow &row, std::size_t chainLength) {
    if (chainLength == unlimited || listed[row.path] != 1)
      return false;
    const PathIndex first = children[row.path].front();
    std::vector<PathIndex> chain;
    std::vector<PathIndex> branches;
    PathIndex end = first;
    while (listed[end] == 1) {
      const PathIndex next = children[end].front();
      if (weights[end] - weights[next] >= ofWhole(levelShare) ||
          weights[first] - weights[next] >= ofWhole(chainShare))
        break;
      chain.push_back(end);
      branches.insert(branches.end(), children[end].begin() + 1, children[end].end());
      end = next;
    }
    if (chain.size() < chainLength)
      return false;
    queueRest(row.path, children[row.path].subspan(1), row.depth + 1);
    queueRest(first, branches, row.depth + 2);
    pending.push_back(rowOf(end, row.depth + 2));
    pending.push_back(joined(OutlineRow::Kind::Levels, chain, row.depth + 1));
    return true;
  }

  const CallTree &tree;
  std::span<const PathTimes> times;
  const OutlineOptions &options;
  std::vector<double> weights;
  std::vector<double> order;
  ChildLists children;
  std::vector<PathIndex> listed; ///< By path: how many of its callees, the heaviest, have rows.
  std::vector<OutlineRow> rows;
  std::vector<OutlineRow> pending; ///< The next row is last.
};

} // namespace

std::vector<OutlineRow> outlineTree(const Profile &profile, const CallTree &tree,
                                    std::span<const PathTimes> times,
                                    const OutlineOptions &options) {
  Outliner outliner(profile, tree, times, options);
  return options.maxDepth || options.minShare ? std::move(outliner).withinLimits()
                                              : std::move(outliner).fittingScreen();
}

} // namespace tickwood
