#include "common/analysis/tree_outline.h"

#include <algorithm>

namespace tickwood {
namespace {

// Shares of the whole tree.
constexpr double firstThreshold = 0.001;
constexpr double chainThreshold = 0.02; ///< Chains are cut before rows above this are.
constexpr double lastThreshold = 0.5;
constexpr double largeRest = 0.25; ///< So much in small callees gets a few examples.
constexpr double thresholdStep = 1.25;
constexpr std::size_t exampleCount = 3;

class Outliner {
public:
  Outliner(const Profile &profile, const CallTree &tree, std::span<const PathTimes> times,
           const OutlineOptions &options)
      : tree(tree), times(times), options(options), weights(pathWeights(tree, profile.run.timing)),
        order(sortWeights(profile, tree, options.sort)), children(tree, weights) {}

  /// Whether the paths with at least `share` of the weight fit in `maxRows`.
  bool tryOutline(double share, bool cutChains, std::size_t maxRows) {
    threshold = share * weights[rootPath];
    rows.clear();
    pending.clear();
    queueCallees(rootPath, 0);
    while (!pending.empty() && rows.size() < maxRows) {
      const OutlineRow row = rows.emplace_back(pending.back());
      pending.pop_back();
      if (row.kind == OutlineRow::Kind::Path && !(cutChains && cutChain(row)))
        queueCallees(row.path, row.depth + 1);
    }
    return pending.empty();
  }

  std::vector<OutlineRow> takeRows() { return std::move(rows); }

private:
  [[nodiscard]] OutlineRow rowOf(PathIndex path, unsigned depth) const {
    return {.depth = depth, .path = path, .calls = tree[path].metrics.calls, .times = times[path]};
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

  void queueCallees(PathIndex path, unsigned depth) {
    if (options.maxDepth && depth >= *options.maxDepth)
      return;
    const std::span<const PathIndex> callees = children[path];
    const auto isLarge = [&](PathIndex callee) { return weights[callee] >= threshold; };
    std::size_t shown = std::ranges::partition_point(callees, isLarge) - callees.begin();
    double rest = 0;
    for (const PathIndex callee : callees.subspan(shown))
      rest += weights[callee];
    if (!options.minShare && rest >= largeRest * weights[rootPath])
      shown = std::min(std::max(shown, exampleCount), callees.size());
    if (shown < callees.size() && rest >= threshold / 2) {
      if (shown + 1 == callees.size() && !options.minShare)
        ++shown;
      else
        pending.push_back(joined(OutlineRow::Kind::Others, callees.subspan(shown), depth));
    }
    for (const PathIndex callee : callees.first(shown))
      pending.push_back(rowOf(callee, depth));
    std::sort(pending.end() - shown, pending.end(), [&](const OutlineRow &a, const OutlineRow &b) {
      return std::pair{order[a.path], b.path} < std::pair{order[b.path], a.path};
    });
  }

  /// The callee that takes nearly all of `path`, or the root if none does.
  [[nodiscard]] PathIndex mainCallee(PathIndex path) const {
    const std::span<const PathIndex> callees = children[path];
    const double weight = callees.empty() ? 0 : weights[callees.front()];
    return weight >= threshold && weights[path] - weight < threshold ? callees.front() : rootPath;
  }

  /// Replaces the inner levels of a chain that starts at `row` by one row.
  bool cutChain(const OutlineRow &row) {
    std::vector<PathIndex> chain;
    for (PathIndex path = mainCallee(row.path); path != rootPath; path = mainCallee(path))
      chain.push_back(path);
    if (chain.size() < 3)
      return false;
    pending.push_back(rowOf(chain.back(), row.depth + 2));
    chain.pop_back();
    pending.push_back(joined(OutlineRow::Kind::Levels, chain, row.depth + 1));
    return true;
  }

  const CallTree &tree;
  std::span<const PathTimes> times;
  const OutlineOptions &options;
  std::vector<double> weights;
  std::vector<double> order;
  ChildLists children;
  double threshold = 0;
  std::vector<OutlineRow> rows;
  std::vector<OutlineRow> pending; ///< The next row is last.
};

} // namespace

std::vector<OutlineRow> outlineTree(const Profile &profile, const CallTree &tree,
                                    std::span<const PathTimes> times,
                                    const OutlineOptions &options) {
  Outliner outliner(profile, tree, times, options);
  if (options.maxDepth || options.minShare) {
    outliner.tryOutline(options.minShare.value_or(0), false,
                        std::numeric_limits<std::size_t>::max());
    return outliner.takeRows();
  }
  const std::size_t maxRows = options.maxRows;
  double share = 0;
  while (share < lastThreshold && !outliner.tryOutline(share, false, maxRows) &&
         (share < chainThreshold || !outliner.tryOutline(share, true, maxRows)))
    share = std::max(firstThreshold, share * thresholdStep);
  return outliner.takeRows();
}

} // namespace tickwood
