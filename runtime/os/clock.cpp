#include "runtime/os/clock.h"

#include "runtime/os/files.h"
#include "runtime/os/loaded_objects.h"

#include <algorithm>
#include <ctime>

#include <fcntl.h>

namespace tickwood::runtime::clock {

bool hasStarted = false;
bool usesCounter = false;
bool isLibrarysOwn = false;

namespace {

#ifdef __x86_64__
constexpr std::string_view counterName = "tsc";
constexpr std::string_view kernelsCounterName = "tsc ";
#else
constexpr std::string_view counterName = "cntvct";
constexpr std::string_view kernelsCounterName = "arch_sys_counter ";
#endif

constinit Reading startReading;
double ticksPerTimedCall = 0;

/// The kernel withdraws a counter that stops in sleep states, changes rate or differs among cores.
bool kernelTrustsCounter() {
  return File("/sys/devices/system/clocksource/clocksource0/available_clocksource", O_RDONLY)
             .readStart()
             .find(kernelsCounterName) != std::string::npos;
}

double measureTimedCall() {
  constexpr int calls = 16;
  Ticks best = ~Ticks{0};
  for (int attempt = 0; attempt < 4; ++attempt) {
    const Ticks first = now();
    Ticks last = first;
    for (int read = 0; read < 2 * calls; ++read)
      last = now();
    best = std::min(best, elapsed(first, last));
  }
  return static_cast<double>(best) / calls;
}

} // namespace

/// Keeps the tightest of a few tries, in case the thread is preempted between the two clocks.
Reading readBoth() {
  Reading best;
  Ticks bestGap = ~Ticks{0};
  for (int attempt = 0; attempt < 3; ++attempt) {
    const Ticks before = now();
    const std::uint64_t time = nanoseconds(CLOCK_MONOTONIC);
    if (const Ticks gap = now() - before; gap < bestGap) {
      bestGap = gap;
      best = {.ticks = before + (gap / 2), .nanoseconds = time};
    }
  }
  return best;
}

void start(bool allowCounter) {
  usesCounter = allowCounter && kernelTrustsCounter();
  isLibrarysOwn = isInCLibrary(reinterpret_cast<const void *>(&clock_gettime));
  hasStarted = true;
  startReading = readBoth();
  ticksPerTimedCall = measureTimedCall();
}

std::string_view name() { return usesCounter ? counterName : "monotonic"; }

double uptime() {
  return static_cast<double>(elapsed(startReading.nanoseconds, nanoseconds(CLOCK_MONOTONIC))) *
         1e-9;
}

double secondsPerTick() {
  const Reading reading = readBoth();
  const Ticks ticks = elapsed(startReading.ticks, reading.ticks);
  if (!usesCounter || ticks == 0)
    return 1e-9;
  return static_cast<double>(elapsed(startReading.nanoseconds, reading.nanoseconds)) * 1e-9 /
         static_cast<double>(ticks);
}

double timedCallCost() { return ticksPerTimedCall * secondsPerTick(); }

std::uint64_t nanosecondsSince1970() { return nanoseconds(CLOCK_REALTIME); }

} // namespace tickwood::runtime::clock
