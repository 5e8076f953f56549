#pragma once

#include "common/model/counters.h"
#include "common/model/spot.h"

#include <cstdint>

namespace tickwood {

/// The durations, in seconds, of the calls that were timed one by one.
struct Durations {
  std::uint64_t count = 0;
  double mean = 0;
  double squaredDeviations = 0; ///< Summed, about the mean.
  double min = 0;
  double max = 0;

  [[nodiscard]] double stddev() const;
  Durations &operator+=(const Durations &other);
  bool operator==(const Durations &) const = default;
};

/// What was measured on one call path, without its callees.
struct Metrics {
  /// Can be 0: a worker thread borrows the path that opened its parallel region.
  std::uint64_t calls = 0;
  /// Threads that were in this very function when the profile was taken.
  std::uint64_t openFrames = 0;
  /// Seconds, never negative. Inclusive times are sums of these, so they always add up.
  double self = 0;
  /// The sampling variance, in seconds squared, of the time given to calls that were not timed.
  double variance = 0;
  Durations timed;
  Counters counters;
  /// Where samples found `self`, in order of spot. Time without a core is spread over them.
  std::vector<SpotTime> spots;

  /// Some of its time comes from sampling, as when calls were only counted.
  [[nodiscard]] bool isEstimated() const { return timed.count < calls || variance > 0; }
  Metrics &operator+=(const Metrics &other);
  bool operator==(const Metrics &) const = default;
};

/// Moves sampled self time, of which `preempted` was spent without a core. `from` may be null.
void moveSampledTime(Metrics *from, Metrics &to, const SpotTime &time, double preempted);

/// How one figure varies over ranks. Ties go to the lowest rank.
struct RankSpread {
  double min = 0;
  double max = 0;
  double sum = 0;
  std::uint32_t minRank = 0;
  std::uint32_t maxRank = 0;

  static RankSpread of(double value, std::uint32_t rank) {
    return {.min = value, .max = value, .sum = value, .minRank = rank, .maxRank = rank};
  }
  RankSpread &operator+=(const RankSpread &other);
  bool operator==(const RankSpread &) const = default;
};

} // namespace tickwood
