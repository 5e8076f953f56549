#include "common/analysis/narrowing.h"

#include "common/analysis/stages.h"
#include "common/model/merge.h"
#include "common/text/error.h"
#include "common/text/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace tickwood {
namespace {

void changeTrees(Profile &profile, auto change) {
  if (profile.processes.empty() && profile.totals.ranks > 0)
    throw Error("the profile holds only the totals of its ranks, so it cannot be narrowed");
  for (ProcessDetail &process : profile.processes)
    for (ThreadDetail &thread : process.threads)
      thread.tree = change(thread.tree);
}

/// Folds into its caller each path for which `isKept(path, where its caller went)` is false.
/// Takes the spots out of `tree`.
CallTree folded(CallTree &tree, auto isKept) {
  // Spots move afterwards and all at once, or a caller's would be sorted again for each callee.
  std::vector<std::vector<SpotTime>> spots(tree.size());
  for (PathIndex path = 1; path < tree.size(); ++path)
    spots[path].swap(tree.metrics(path).spots);
  CallTree result;
  const std::vector<PathIndex> places = remap(tree, [&](PathIndex path, PathIndex callerPlace) {
    return Destination{result, callerPlace,
                       isKept(path, callerPlace) ? tree[path].function : noFunction};
  });
  for (PathIndex path = 1; path < tree.size(); ++path)
    if (places[path] != rootPath)
      std::ranges::copy(spots[path], std::back_inserter(result.metrics(places[path]).spots));
  for (PathIndex path = 1; path < result.size(); ++path)
    result.metrics(path).spots = summedBySpot(std::move(result.metrics(path).spots));
  return result;
}

void requireAll(std::span<const std::uint32_t> wanted, const std::set<std::uint32_t> &present,
                std::string_view noun) {
  for (const std::uint32_t number : wanted)
    if (!present.contains(number))
      throw Error(fmt::format("the profile has no {} {}{}", noun, number,
                              present.empty() ? ""
                                              : fmt::format("; the lowest is {} and the highest {}",
                                                            *present.begin(), *present.rbegin())));
}

void keepRanks(Profile &profile, std::span<const std::uint32_t> ranks) {
  std::set<std::uint32_t> present;
  for (const ProcessDetail &process : profile.processes)
    present.insert(process.rank);
  requireAll(ranks, present, "rank");
  const std::set wanted(ranks.begin(), ranks.end());
  std::erase_if(profile.processes,
                [&](const ProcessDetail &process) { return !wanted.contains(process.rank); });
}

void keepThreads(Profile &profile, std::span<const std::uint32_t> numbers) {
  const std::set wanted(numbers.begin(), numbers.end());
  std::set<std::uint32_t> present;
  for (ProcessDetail &process : profile.processes)
    std::erase_if(process.threads, [&](const ThreadDetail &thread) {
      present.insert(thread.number);
      return !wanted.contains(thread.number);
    });
  requireAll(numbers, present, "thread");
}

void keepStage(Profile &profile, const std::string &name) {
  const StageTable stages(profile.functions);
  const std::size_t stage = std::ranges::find(stages.names(), name) - stages.names().begin();
  if (stage == stages.names().size())
    throw Error(printable(fmt::format("the profile has no stage '{}'; it has {}", name,
                                      fmt::join(stages.names(), ", "))));
  changeTrees(profile, [&](const CallTree &tree) { return std::move(stages.split(tree)[stage]); });
  for (ProcessDetail &process : profile.processes)
    std::erase_if(process.objects,
                  [&](const ObjectCounts &counts) { return counts.stage != name; });
}

void keepSubtrees(Profile &profile, std::span<const FunctionIndex> tops) {
  std::vector<bool> isTop(profile.functions.size());
  for (const FunctionIndex function : tops)
    isTop[function] = true;
  changeTrees(profile, [&](CallTree &tree) {
    return folded(tree, [&](PathIndex path, PathIndex callerPlace) {
      return callerPlace != rootPath || isTop[tree[path].function];
    });
  });
}

void foldHidden(Profile &profile) {
  const auto fold = [&](CallTree &tree) {
    return folded(tree, [&](PathIndex path, PathIndex /*callerPlace*/) {
      return !isLeftOut(profile.functions[tree[path].function]);
    });
  };
  if (!profile.processes.empty()) {
    changeTrees(profile, fold);
    return;
  }
  // Without detail, only the spread of the whole tree is still known.
  Totals &totals = profile.totals;
  totals.tree = fold(totals.tree);
  totals.pathSpreads.resize(1);
  totals.pathSpreads.resize(totals.tree.size());
}

} // namespace

void narrow(Profile &profile, const Scope &scope) {
  bool isChanged = false;
  const auto applies = [&](bool condition) {
    isChanged |= condition;
    return condition;
  };
  if (applies(!scope.ranks.empty()))
    keepRanks(profile, scope.ranks);
  if (applies(!scope.threads.empty()))
    keepThreads(profile, scope.threads);
  if (applies(scope.stage.has_value()))
    keepStage(profile, *scope.stage);
  if (applies(!scope.subtrees.empty()))
    keepSubtrees(profile, scope.subtrees);
  if (applies(std::ranges::any_of(profile.functions, isLeftOut)))
    foldHidden(profile);
  if (isChanged && !profile.processes.empty())
    computeTotals(profile);
}

void prune(Profile &profile, unsigned maxDepth, double minShare) {
  CallTree &whole = profile.totals.tree;
  const std::vector<double> weights = pathWeights(whole, profile.run.timing);
  const std::vector<unsigned> depths = pathDepths(whole);
  const auto isKept = [&](PathIndex path) {
    return depths[path] == 1 ||
           (depths[path] <= maxDepth && weights[path] >= minShare * weights[rootPath]);
  };

  changeTrees(profile, [&](CallTree &tree) {
    std::vector<PathIndex> inWhole(tree.size(), rootPath);
    return folded(tree, [&](PathIndex path, PathIndex /*callerPlace*/) {
      inWhole[path] = whole.findChild(inWhole[tree[path].parent], tree[path].function);
      return isKept(inWhole[path]);
    });
  });
  computeTotals(profile);
}

} // namespace tickwood
