#include "tools/report/callers.h"

#include "common/analysis/text_table.h"

#include <fmt/format.h>

namespace tickwood {
namespace {

constexpr unsigned defaultLevels = 4;

/// What a function did when it was reached through one chain of callers.
struct Share {
  std::uint64_t calls = 0;
  Time total;
};

} // namespace

std::string formatCallers(const Profile &profile, std::span<const FunctionIndex> functions,
                          const View &view) {
  const CallTree &tree = profile.totals.tree;
  const std::vector<PathTimes> times = pathTimes(tree);
  const std::vector<bool> outermost = tree.outermost();
  std::vector<bool> isWanted(profile.functions.size());
  for (const FunctionIndex function : functions)
    isWanted[function] = true;

  CallTree inverted;
  std::vector<Share> shares(1);
  for (PathIndex path = 1; path < tree.size(); ++path) {
    unsigned levels = isWanted[tree[path].function] ? view.maxDepth.value_or(defaultLevels) : 0;
    for (PathIndex frame = path, place = rootPath; frame != rootPath && levels-- > 0;
         frame = tree[frame].parent) {
      place = inverted.child(place, tree[frame].function);
      shares.resize(inverted.size());
      shares[place].calls += tree[path].metrics.calls;
      if (outermost[path])
        shares[place].total += times[path].total;
    }
  }

  const bool isTimed = profile.run.timing != Timing::Off;
  std::vector<double> weights;
  weights.reserve(shares.size());
  for (const auto &[calls, total] : shares)
    weights.push_back(isTimed && view.sort != SortKey::Calls ? total.seconds
                                                             : static_cast<double>(calls));
  const std::vector<std::string> names =
      namesInTree(profile.functions, tree, view.names, tableNameLimit);
  TextTable table({"total", "%", "calls", "function"});
  std::vector<PathIndex> chain;
  const auto enter = [&](PathIndex place) {
    chain.push_back(place);
    const auto &[calls, total] = shares[place];
    if (weights[place] >= view.minShare.value_or(0) * weights[chain.front()])
      table.add({isTimed ? formatTime(total, profile.totals.ranks) : "",
                 formatShare(total.seconds, shares[chain.front()].total.seconds),
                 fmt::to_string(calls),
                 indentation(2 * (chain.size() - 1)) + (chain.size() > 1 ? "from " : "") +
                     names[inverted[place].function]});
  };
  ChildLists(inverted, weights).walk(enter, [&](PathIndex /*place*/) { chain.pop_back(); });
  return inked("Callers: the function's time and calls, by the way it was reached", Ink::Bold,
               view.colour) +
         '\n' + table.format(view.colour);
}

} // namespace tickwood
