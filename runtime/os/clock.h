#pragma once

#include "runtime/os/system.h"

#include <cstdint>
#include <ctime>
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

[[gnu::visibility("hidden")]] extern bool hasStarted;
[[gnu::visibility("hidden")]] extern bool usesCounter;

/// Another clock_gettime may use vector registers, which hooks do not save.
[[gnu::visibility("hidden")]] extern bool isLibrarysOwn;

[[gnu::always_inline]] inline std::uint64_t nanoseconds(clockid_t clock) {
  timespec time{};
  if (isLibrarysOwn)
    clock_gettime(clock, &time);
  else
    systemCall(SYS_clock_gettime, clock, &time);
  return (time.tv_sec * std::uint64_t{1'000'000'000}) + time.tv_nsec;
}

[[gnu::always_inline]] inline Ticks now() {
  return usesCounter ? readCounter() : nanoseconds(CLOCK_MONOTONIC);
}

/// The clock and the monotonic clock at one moment.
struct Reading {
  Ticks ticks = 0;
  std::uint64_t nanoseconds = 0;
};

void start(bool allowCounter);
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
