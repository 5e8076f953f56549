#include "common/analysis/queries.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

namespace tickwood {
namespace {

/// Of what sampled callees leave of a measured time. A small rest is nearly certain, however many
/// samples the callees had; the variance of one more keeps it above 0.
double varianceOfRest(double rest, double sampled, double variance) {
  return sampled > 0 ? variance * std::min(1.0, (rest + (variance / sampled)) / (rest + sampled))
                     : variance;
}

} // namespace

double Time::error() const { return 2 * std::sqrt(variance); }

Time &Time::operator+=(const Time &other) {
  seconds += other.seconds;
  variance += other.variance;
  estimated |= other.estimated;
  return *this;
}

std::vector<PathTimes> pathTimes(const CallTree &tree) {
  std::vector<PathTimes> times(tree.size());
  std::vector<double> sampledBelow(tree.size());
  for (PathIndex path = tree.size() - 1; path != rootPath; --path) {
    const auto &[parent, function, metrics] = tree[path];
    auto &[total, self] = times[path];
    const Time own{metrics.self, metrics.variance, metrics.isEstimated()};
    self.variance = varianceOfRest(own.seconds, sampledBelow[path], self.variance);
    total += own;
    self += own;
    times[parent].total += {.seconds = total.seconds, .variance = total.variance};
    if (!own.estimated) {
      total.variance = 0; // Sampling only moved time about within it.
      continue;
    }
    sampledBelow[parent] += sampledBelow[path] + own.seconds;
    // A timed caller keeps what its estimated callees leave, and so shares their error.
    const bool isParentTimed = !tree[parent].metrics.isEstimated();
    times[parent].self += {.variance = isParentTimed ? total.variance : 0, .estimated = true};
  }
  return times;
}

std::vector<Counters> pathCounters(const CallTree &tree) {
  std::vector<Counters> counters(tree.size());
  for (PathIndex path = tree.size() - 1; path != rootPath; --path) {
    counters[path] += tree[path].metrics.counters;
    for (const auto &[counter, key, unit, combine] :
         std::span(allCounters).first(counters[path].values.size()))
      if (combine != Combine::SumOfSelf)
        counters[tree[path].parent].add(counter, counters[path][counter]);
  }
  return counters;
}

Counters wholeCounters(const CallTree &tree) {
  Counters counters;
  for (const CallPath &path : tree.paths())
    counters += path.metrics.counters;
  return counters;
}

std::vector<double> pathWeights(const CallTree &tree, Timing timing) {
  if (timing != Timing::Off)
    return tree.totals();
  std::vector<double> calls(tree.size());
  for (PathIndex path = tree.size() - 1; path != rootPath; --path) {
    calls[path] += static_cast<double>(tree[path].metrics.calls);
    calls[tree[path].parent] += calls[path];
  }
  return calls;
}

std::vector<double> sortWeights(const Profile &profile, const CallTree &tree, SortKey key) {
  if (key == SortKey::Total)
    return pathWeights(tree, profile.run.timing);
  std::vector<double> weights(tree.size());
  if (key == SortKey::Name) {
    std::vector<PathIndex> paths(tree.size() - 1);
    std::iota(paths.begin(), paths.end(), 1);
    std::ranges::sort(paths, std::greater{}, [&](PathIndex path) -> std::string_view {
      return profile.functions[tree[path].function].name;
    });
    for (double weight = 0; const PathIndex path : paths)
      weights[path] = ++weight;
  } else {
    std::ranges::transform(tree.paths(), weights.begin(), [&](const CallPath &path) {
      return key == SortKey::Self ? path.metrics.self : static_cast<double>(path.metrics.calls);
    });
  }
  return weights;
}

std::vector<unsigned> pathDepths(const CallTree &tree) {
  std::vector<unsigned> depths(tree.size());
  for (PathIndex path = 1; path < tree.size(); ++path)
    depths[path] = depths[tree[path].parent] + 1;
  return depths;
}

std::vector<FunctionIndex> calledFunctions(const FunctionTable &functions, const CallTree &tree) {
  std::vector<bool> isListed(functions.size());
  std::vector<FunctionIndex> called;
  for (const CallPath &path : tree.paths().subspan(1))
    if (!isListed[path.function]) {
      isListed[path.function] = true;
      called.push_back(path.function);
    }
  return called;
}

ChildLists::ChildLists(const CallTree &tree, std::span<const double> weights)
    : starts(tree.size() + 1), children(tree.size() - 1) {
  // A counting sort by parent: `starts` first holds where each list ends, and then moves down.
  for (const CallPath &path : tree.paths().subspan(1))
    ++starts[path.parent];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (PathIndex path = tree.size() - 1; path != rootPath; --path)
    children[--starts[tree[path].parent]] = path;
  for (PathIndex path = 0; path < tree.size(); ++path)
    std::sort(children.begin() + starts[path], children.begin() + starts[path + 1],
              [&](PathIndex a, PathIndex b) {
                return std::tie(weights[b], a) < std::tie(weights[a], b);
              });
}

void FunctionStatistics::add(const FunctionStatistics &path, bool isOutermost) {
  calls += path.calls;
  timed += path.timed;
  self += path.self;
  if (isOutermost)
    total += path.total;
  for (const auto &[counter, key, unit, combine] :
       std::span(allCounters).first(path.counters.values.size()))
    if (isOutermost || combine == Combine::SumOfSelf)
      counters.add(counter, path.counters[counter]);
}

std::vector<FunctionStatistics> functionStatistics(const CallTree &tree,
                                                   std::span<const PathTimes> times) {
  const std::vector<bool> outermost = tree.outermost();
  std::vector<Counters> counters = pathCounters(tree);
  std::vector<FunctionStatistics> result;
  std::vector<FunctionIndex> places;
  for (PathIndex path = 1; path < tree.size(); ++path) {
    const FunctionIndex function = tree[path].function;
    if (function >= places.size())
      places.resize(function + 1, noFunction);
    if (places[function] == noFunction) {
      places[function] = result.size();
      result.push_back({.function = function});
    }
    result[places[function]].add(pathStatistics(tree[path], times[path], std::move(counters[path])),
                                 outermost[path]);
  }
  return result;
}

bool isHotter(const FunctionStatistics &a, const FunctionStatistics &b) {
  return std::tie(b.self.seconds, b.calls, a.function) <
         std::tie(a.self.seconds, a.calls, b.function);
}

void sortFunctions(std::vector<FunctionStatistics> &statistics, const FunctionTable &functions,
                   SortKey key, std::size_t limit) {
  const auto comesFirst = [&](const FunctionStatistics &a, const FunctionStatistics &b) {
    if (key == SortKey::Total && a.total.seconds != b.total.seconds)
      return a.total.seconds > b.total.seconds;
    if (key == SortKey::Calls && a.calls != b.calls)
      return a.calls > b.calls;
    if (key == SortKey::Name && functions[a.function].name != functions[b.function].name)
      return functions[a.function].name < functions[b.function].name;
    return isHotter(a, b);
  };
  limit = std::min(limit, statistics.size());
  std::ranges::partial_sort(statistics, statistics.begin() + limit, comesFirst);
  statistics.resize(limit);
}

std::vector<ObjectCounts> objectTotals(const Profile &profile, bool byStage) {
  std::map<std::pair<std::string, std::string>, ObjectCounts> sums;
  for (const ProcessDetail &process : profile.processes)
    for (const ObjectCounts &counts : process.objects) {
      ObjectCounts &total = sums[{counts.type, byStage ? counts.stage : ""}];
      total.created += counts.created;
      total.destroyed += counts.destroyed;
      total.createdBytes += counts.createdBytes;
      total.peakLive = std::max(total.peakLive, counts.peakLive);
    }
  std::vector<ObjectCounts> totals;
  for (auto &[key, total] : sums) {
    std::tie(total.type, total.stage) = key;
    totals.push_back(std::move(total));
  }
  return totals;
}

double perRank(double sum, const Totals &totals) { return sum / std::max(totals.ranks, 1U); }

} // namespace tickwood
