#pragma once

// What every report derives from a profile.

#include "common/model/profile.h"

#include <span>
#include <vector>

namespace tickwood {

/// A time that may rest on sampling.
struct Time {
  double seconds = 0;
  double variance = 0;
  bool estimated = false;

  /// Two standard deviations.
  [[nodiscard]] double error() const;
  Time &operator+=(const Time &other);
};

struct PathTimes {
  Time total;
  Time self; ///< Estimated also if a callee is, because it is what the callees leave.
};

/// For each path of `tree`.
std::vector<PathTimes> pathTimes(const CallTree &tree);

/// The counters of each path with its callees; the root's entry is the whole tree's.
/// Those that are a part of self time are the path's own.
std::vector<Counters> pathCounters(const CallTree &tree);

/// The counters of all paths together.
Counters wholeCounters(const CallTree &tree);

/// What orders the paths of a report: inclusive seconds or, in a run without timing, calls.
std::vector<double> pathWeights(const CallTree &tree, Timing timing);

enum class SortKey : std::uint8_t { Total, Self, Calls, Name };

/// Weights that put the paths of `tree` in the order of `key`.
std::vector<double> sortWeights(const Profile &profile, const CallTree &tree, SortKey key);

/// The level of each path; the outermost ones have 1.
std::vector<unsigned> pathDepths(const CallTree &tree);

/// Those on some path of `tree`, in order of first appearance.
std::vector<FunctionIndex> calledFunctions(const FunctionTable &functions, const CallTree &tree);

/// The callees of each path, heaviest first.
class ChildLists {
public:
  ChildLists(const CallTree &tree, std::span<const double> weights);

  std::span<const PathIndex> operator[](PathIndex path) const {
    return std::span(children).subspan(starts[path], starts[path + 1] - starts[path]);
  }

  /// Calls `enter` and `leave` around the subtree of each path but the root, without recursion.
  void walk(auto enter, auto leave) const {
    std::vector<std::span<const PathIndex>> stack{(*this)[rootPath]};
    while (true) {
      if (!stack.back().empty()) {
        enter(stack.back().front());
        stack.push_back((*this)[stack.back().front()]);
        continue;
      }
      stack.pop_back();
      if (stack.empty())
        return;
      leave(stack.back().front());
      stack.back() = stack.back().subspan(1);
    }
  }

private:
  std::vector<PathIndex> starts;
  std::vector<PathIndex> children;
};

/// One function over all of its paths.
struct FunctionStatistics {
  FunctionIndex function = noFunction;
  std::uint64_t calls = 0;
  Time total; ///< Recursion counts once.
  Time self;
  Durations timed;
  Counters counters; ///< With its callees; recursion counts once.

  /// Adds one of its paths. Unless that `isOutermost`, another's total includes it.
  void add(const FunctionStatistics &path, bool isOutermost);
};

/// One path in the same form.
inline FunctionStatistics pathStatistics(const CallPath &path, const PathTimes &times,
                                         Counters counters = {}) {
  return {path.function, path.metrics.calls, times.total,
          times.self,    path.metrics.timed, std::move(counters)};
}

/// The functions that are on some path of `tree`, in order of first appearance.
std::vector<FunctionStatistics> functionStatistics(const CallTree &tree,
                                                   std::span<const PathTimes> times);

/// Orders by falling self time, then by falling calls.
bool isHotter(const FunctionStatistics &a, const FunctionStatistics &b);

/// Sorts by `key`, and then the hotter first. Keeps the first `limit`.
void sortFunctions(std::vector<FunctionStatistics> &statistics, const FunctionTable &functions,
                   SortKey key, std::size_t limit = std::numeric_limits<std::size_t>::max());

/// The objects of each type, summed over processes and stages, by name. `peakLive` is the highest
/// in any process. With `byStage`, each stage has its own entries.
std::vector<ObjectCounts> objectTotals(const Profile &profile, bool byStage = false);

/// All of `items` if there are fewer.
template <typename T> std::span<const T> firstOf(const std::vector<T> &items, std::size_t count) {
  return std::span(items).first(std::min(count, items.size()));
}

/// 0 if `divisor` is.
inline double ratio(double value, double divisor) { return divisor > 0 ? value / divisor : 0; }

/// The mean of a sum over the ranks of `totals`.
double perRank(double sum, const Totals &totals);

} // namespace tickwood
