#include "common/analysis/comparison.h"

#include "common/analysis/matching.h"
#include "common/analysis/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tickwood {
namespace {

// One run of each cannot show how much runs vary, so a change must pass all three.
constexpr double noiseOfItself = 0.02;
constexpr double noiseOfRun = 0.005;
constexpr double noiseSeconds = 0.001;

Cost costPerRank(Cost cost, const Totals &totals) {
  for (Time *time : {&cost.total, &cost.self}) {
    time->seconds = perRank(time->seconds, totals);
    time->variance = perRank(perRank(time->variance, totals), totals);
  }
  return cost;
}

void addWallCosts(Comparison &comparison, const ThreadDetail &thread,
                  std::span<const FunctionIndex> functionMap, Cost Change::*side) {
  CallTree tree;
  tree.merge(thread.tree, functionMap);
  for (PathIndex path = 1; path < tree.size(); ++path) {
    Metrics &metrics = tree.metrics(path);
    metrics.self = std::max(0.0, metrics.self - metrics.counters[Counter::Wait]) /
                   static_cast<double>(std::max<std::uint64_t>(thread.threadCount, 1));
  }
  for (const FunctionStatistics &statistics : functionStatistics(tree, pathTimes(tree)))
    if (Time &wall = (comparison.byFunction[statistics.function].*side).wall;
        statistics.total.seconds > wall.seconds)
      wall = statistics.total;
}

void addRun(Comparison &comparison, const Profile &profile,
            std::span<const FunctionIndex> functionMap, Cost Change::*side) {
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
  for (const ProcessDetail &process : profile.processes)
    for (const ThreadDetail &thread : process.threads)
      addWallCosts(comparison, thread, functionMap, side);
  Cost &run = comparison.wallTime.*side;
  run.total.seconds = run.wall.seconds = profile.totals.wallTime.max;
}

Noise noiseOf(const Time &before, const Time &after, double runSeconds) {
  const Time both{.variance = before.variance + after.variance};
  const std::array<Noise, 4> bounds{{{both.error(), Noise::Kind::SamplingError},
                                     {noiseOfItself * before.seconds, Noise::Kind::ShareOfItself},
                                     {noiseOfRun * runSeconds, Noise::Kind::ShareOfRun},
                                     {noiseSeconds, Noise::Kind::Floor}}};
  return std::ranges::max(bounds, {}, &Noise::seconds);
}

void judge(Change &change, double runSeconds) {
  change.totalNoise = noiseOf(change.before.total, change.after.total, runSeconds);
  change.selfNoise = noiseOf(change.before.self, change.after.self, runSeconds);
  change.totalChanged = std::abs(change.totalGain()) > change.totalNoise.seconds;
  change.selfChanged = std::abs(change.selfGain()) > change.selfNoise.seconds;
}

} // namespace

std::string Noise::reason(Kind kind) {
  const std::array<std::string, kindCount> reasons{
      "the error of sampling", fmt::format("{}% of its time in A", 100 * noiseOfItself),
      fmt::format("{}% of run A", 100 * noiseOfRun), "the least change that counts"};
  return reasons[static_cast<std::size_t>(kind)];
}

std::string describeWallTime(const Change &wall) {
  const auto &[before, after] = std::tie(wall.before.total, wall.after.total);
  return fmt::format("Wall time: {} to {} ({}{}).", formatTime(before), formatTime(after),
                     formatChange(before.seconds, after.seconds),
                     wall.totalChanged ? ""
                                       : fmt::format(", within noise of {}, {}",
                                                     formatSeconds(wall.totalNoise.seconds),
                                                     Noise::reason(wall.totalNoise.kind)));
}

Comparison compareProfiles(const Profile &before, const Profile &after) {
  Matching matching = matchFunctions(before, after);
  Comparison comparison{.functions = std::move(matching.functions)};
  addRun(comparison, before, matching.before, &Change::before);
  addRun(comparison, after, matching.after, &Change::after);
  std::erase_if(comparison.byFunction,
                [](const Change &change) { return change.function == noFunction; });
  std::ranges::sort(comparison.byFunction, std::greater{}, &Change::selfGain);

  const double runSeconds = comparison.byPath[rootPath].before.total.seconds;
  for (std::vector<Change> *changes : {&comparison.byPath, &comparison.byFunction})
    for (Change &change : *changes)
      judge(change, runSeconds);
  judge(comparison.wallTime, 0);
  for (Change &change : comparison.byFunction) {
    const auto &[old, now] = std::tie(change.before.wall, change.after.wall);
    change.wallChanged =
        std::abs(now.seconds - old.seconds) > noiseOf(old, now, before.totals.wallTime.max).seconds;
  }
  comparison.wallTime.wallChanged = comparison.wallTime.totalChanged;
  return comparison;
}

} // namespace tickwood
