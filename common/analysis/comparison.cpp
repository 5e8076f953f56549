#include "common/analysis/comparison.h"

#include "common/text/hash.h"
#include "common/text/paths.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace tickwood {
namespace {

// One run of each cannot show how much runs vary, so a change must pass all three.
constexpr double noiseOfItself = 0.02;
constexpr double noiseOfRun = 0.005;
constexpr double noiseSeconds = 0.001;

std::string_view signatureOf(const Function &function) {
  return function.signature.empty() ? function.name : function.signature;
}

using Signatures = std::unordered_set<std::string_view>;

void addSharedSignatures(const FunctionTable &functions, Signatures &shared) {
  std::unordered_map<std::string_view, std::string_view> files;
  for (const Function &function : functions)
    if (function.hooked &&
        files.try_emplace(signatureOf(function), function.file).first->second != function.file)
      shared.insert(signatureOf(function));
}

Cost costPerRank(Cost cost, const Totals &totals) {
  for (Time *time : {&cost.total, &cost.self}) {
    time->seconds = perRank(time->seconds, totals);
    time->variance = perRank(perRank(time->variance, totals), totals);
  }
  return cost;
}

void addRun(Comparison &comparison, const Profile &profile, const Signatures &shared,
            Cost Change::*side) {
  std::vector<FunctionIndex> functionMap;
  for (Function function : profile.functions) {
    std::string key(signatureOf(function));
    if (shared.contains(key))
      key += baseName(function.file);
    function.id = stableHash(key);
    functionMap.push_back(comparison.functions.add(std::move(function)));
  }
  CallTree tree;
  tree.merge(profile.totals.tree, functionMap);
  const std::vector<PathTimes> times = pathTimes(tree);

  const std::vector<PathIndex> places = comparison.tree.merge(tree);
  comparison.byPath.resize(comparison.tree.size());
  for (PathIndex path = 0; path < tree.size(); ++path) {
    Change &change = comparison.byPath[places[path]];
    change.function = tree[path].function;
    change.*side = costPerRank({tree[path].metrics.calls, times[path].total, times[path].self},
                               profile.totals);
  }

  comparison.byFunction.resize(comparison.functions.size());
  for (const FunctionStatistics &statistics : functionStatistics(tree, times)) {
    Change &change = comparison.byFunction[statistics.function];
    change.function = statistics.function;
    change.*side =
        costPerRank({statistics.calls, statistics.total, statistics.self}, profile.totals);
  }
  (comparison.wallTime.*side).total.seconds = profile.totals.wallTime.max;
}

void judge(Change &change, double runSeconds) {
  const auto differ = [&](const Time &before, const Time &after) {
    const Time both{.variance = before.variance + after.variance};
    return std::abs(after.seconds - before.seconds) >
           std::max({both.error(), noiseOfItself * before.seconds, noiseOfRun * runSeconds,
                     noiseSeconds});
  };
  change.totalChanged = differ(change.before.total, change.after.total);
  change.selfChanged = differ(change.before.self, change.after.self);
}

} // namespace

Comparison compareProfiles(const Profile &before, const Profile &after) {
  Signatures shared;
  addSharedSignatures(before.functions, shared);
  addSharedSignatures(after.functions, shared);
  Comparison comparison;
  addRun(comparison, before, shared, &Change::before);
  addRun(comparison, after, shared, &Change::after);
  std::erase_if(comparison.byFunction,
                [](const Change &change) { return change.function == noFunction; });
  std::ranges::sort(comparison.byFunction, std::greater{}, &Change::selfGain);

  const double runSeconds = comparison.byPath[rootPath].before.total.seconds;
  for (std::vector<Change> *changes : {&comparison.byPath, &comparison.byFunction})
    for (Change &change : *changes)
      judge(change, runSeconds);
  judge(comparison.wallTime, 0);
  return comparison;
}

} // namespace tickwood
