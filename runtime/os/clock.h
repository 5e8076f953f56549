#pragma once

#include <cstdint>
#include <string_view>

namespace tickwood::runtime {

using Ticks = std::uint64_t;

/// The processor's counter: the TSC, or AArch64's virtual counter.
[[gnu::always_inline]] inline Ticks readCounter() {
#ifdef __x86_64__
  return __builtin_ia32_rdtsc();
#else
  Ticks ticks = 0;
  asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#endif
}

/// Zero if the clock stepped back, as it can when a thread or a virtual machine moves.
[[gnu::always_inline]] inline Ticks elapsed(Ticks start, Ticks end) {
  const auto difference = static_cast<std::int64_t>(end - start);
  return difference < 0 ? 0 : difference;
}

/// The counter where it can be trusted, and otherwise the monotonic clock.
namespace clock {

[[gnu::visibility("hidden")]] extern bool usesCounter;

/// The clock and the monotonic clock at one moment.
struct Reading {
  Ticks ticks = 0;
  std::uint64_t nanoseconds = 0;
};

void start(bool allowCounter);
Ticks now();
Reading readBoth();
std::string_view name();

/// Seconds since `start`, by the monotonic clock.
double uptime();
/// Measured from `start` until now, so nothing sleeps to calibrate.
double secondsPerTick();
/// The seconds that the two reads of a timed call take.
double timedCallCost();

std::uint64_t nanosecondsSince1970();

} // namespace clock
} // namespace tickwood::runtime
