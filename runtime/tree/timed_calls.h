#pragma once

#include "common/model/metrics.h"
#include "runtime/os/clock.h"
#include "runtime/os/relaxed.h"

namespace tickwood::runtime {

using Unsigned128 = unsigned __int128;

/// The calls of a path that were timed and have returned. Integers, so the sums are exact.
struct TimedCalls {
  Relaxed<std::uint64_t> count;
  Relaxed<Ticks> total;
  /// The total, less the timed calls below. The sampler shares it with counted-only callees.
  Relaxed<Ticks> self;
  Relaxed<Ticks> min = ~Ticks{0};
  Relaxed<Ticks> max;
  Relaxed<std::uint64_t> squaresLow;
  Relaxed<std::uint64_t> squaresHigh;

  [[gnu::always_inline]] Unsigned128 squares() const {
    return Unsigned128{squaresHigh} << 64 | squaresLow.get();
  }

  [[gnu::always_inline]] void add(Ticks duration, Ticks timedBelow) {
    count += 1;
    total += duration;
    self += elapsed(timedBelow, duration);
    if (duration < min) [[unlikely]]
      min = duration;
    if (duration > max) [[unlikely]]
      max = duration;
    const Unsigned128 sum = squares() + (Unsigned128{duration} * duration);
    squaresLow = static_cast<std::uint64_t>(sum);
    squaresHigh = static_cast<std::uint64_t>(sum >> 64);
  }
};

// The integer sums are exact, so subtracting them loses nothing, however small the deviation.
inline Durations durationsOf(const TimedCalls &timed, double secondsPerTick) {
  const std::uint64_t count = timed.count;
  if (count == 0)
    return {};
  const Ticks total = timed.total;
  const Unsigned128 squaredTotal = Unsigned128{total} * total;
  const Unsigned128 leastSquares = squaredTotal / count;
  const Unsigned128 squares = std::max(timed.squares(), leastSquares);
  const double squaredDeviations =
      static_cast<double>(squares - leastSquares) -
      (static_cast<double>(squaredTotal % count) / static_cast<double>(count));
  const Ticks max = timed.max;
  return {.count = count,
          .mean = static_cast<double>(total) / static_cast<double>(count) * secondsPerTick,
          .squaredDeviations = std::max(0.0, squaredDeviations) * secondsPerTick * secondsPerTick,
          .min = static_cast<double>(std::min<Ticks>(timed.min, max)) * secondsPerTick,
          .max = static_cast<double>(max) * secondsPerTick};
}

} // namespace tickwood::runtime
