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
  for (ProcessDetail &process : profile.processes)
    for (ThreadDetail &thread : process.threads)
      thread.tree = change(thread.tree);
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

CallTree subtreesOf(const CallTree &tree, const std::vector<bool> &isTop) {
  CallTree result;
  remap(tree, [&](PathIndex path, PathIndex callerPlace) {
    const FunctionIndex function = tree[path].function;
    const bool isInside = callerPlace != rootPath || isTop[function];
    return Destination{result, callerPlace, isInside ? function : noFunction};
  });
  return result;
}

void foldHidden(Profile &profile) {
  std::vector<FunctionIndex> functionMap;
  for (const Function &function : profile.functions)
    functionMap.push_back(isLeftOut(function) ? noFunction : functionMap.size());
  const auto fold = [&](const CallTree &tree) {
    CallTree folded;
    folded.merge(tree, functionMap);
    return folded;
  };
  changeTrees(profile, fold);
  if (!profile.processes.empty())
    return;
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
  if (applies(!scope.subtrees.empty())) {
    std::vector<bool> isTop(profile.functions.size());
    for (const FunctionIndex function : scope.subtrees)
      isTop[function] = true;
    changeTrees(profile, [&](const CallTree &tree) { return subtreesOf(tree, isTop); });
  }
  if (applies(std::ranges::any_of(profile.functions, isLeftOut)))
    foldHidden(profile);
  if (isChanged && !profile.processes.empty())
    computeTotals(profile);
}

void prune(Profile &profile, unsigned maxDepth, double minShare) {
  CallTree whole = profile.totals.tree;
  const std::vector<double> weights = pathWeights(whole, profile.run.timing);
  const std::vector<unsigned> depths = pathDepths(whole);
  const auto isKept = [&](PathIndex path) {
    return depths[path] == 1 ||
           (depths[path] <= maxDepth && weights[path] >= minShare * weights[rootPath]);
  };

  changeTrees(profile, [&](const CallTree &tree) {
    CallTree result;
    std::vector<PathIndex> inWhole(tree.size(), rootPath);
    remap(tree, [&](PathIndex path, PathIndex callerPlace) {
      const FunctionIndex function = tree[path].function;
      inWhole[path] = whole.child(inWhole[tree[path].parent], function);
      const bool kept = inWhole[path] < depths.size() && isKept(inWhole[path]);
      return Destination{result, callerPlace, kept ? function : noFunction};
    });
    return result;
  });
  computeTotals(profile);
}

} // namespace tickwood
