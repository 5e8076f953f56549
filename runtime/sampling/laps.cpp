#include "runtime/sampling/laps.h"

#include "runtime/sampling/adaptive_timing.h"

#include <algorithm>

#include <sys/resource.h>

namespace tickwood::runtime {
namespace {

constexpr double lapSeconds = 0.001;
/// The two clocks are not read at the same moment.
constexpr double leastAbsence = 20e-6;
/// A few time slices of other tasks. Where a lap has both, a longer absence was blocking.
constexpr double longestPreemption = 0.01;

struct Lap {
  Ticks start = 0;
  std::uint64_t processorTime = 0;
  std::uint32_t blockings = 0;
  std::uint32_t preemptions = 0;
  /// In waits that were too short to end a lap.
  Ticks waited = 0;
  LivePath *latestWait = nullptr;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local Lap lap;

void countSwitches() {
  rusage usage{};
  systemCall(SYS_getrusage, RUSAGE_THREAD, &usage);
  lap.blockings = usage.ru_nvcsw;
  lap.preemptions = usage.ru_nivcsw;
}

void readClocks(double secondsPerTick) {
  lap.processorTime = clock::nanoseconds(CLOCK_THREAD_CPUTIME_ID);
  lap.start = clock::now();
  lap.waited = 0;
  tickwood_thread.lapDue = lap.start + static_cast<Ticks>(lapSeconds / secondsPerTick);
}

void charge(ThreadRecord &record, const Lap &ended, Ticks absence, double secondsPerTick) {
  countSwitches();
  const std::uint32_t blockings = lap.blockings - ended.blockings;
  const std::uint32_t preemptions = lap.preemptions - ended.preemptions;
  const Ticks inWaits =
      blockings > 0 && record.tree.owns(ended.latestWait) ? std::min(absence, ended.waited) : 0;
  if (inWaits > 0)
    record.tree.count(*ended.latestWait, Counter::OffCpu, inWaits);

  LivePath *timed = tickwood_thread.position.top->path;
  if (timed == nullptr)
    return;
  absence -= inWaits;
  record.tree.count(*timed, Counter::OffCpu, absence);
  if (timed->routine->isWait && blockings > 0)
    noteTimeIn(record, timed->parent->host(), static_cast<double>(absence) * secondsPerTick);
  else if (blockings == 0 || inWaits > 0)
    record.tree.count(*timed, Counter::Preempted, absence);
  else
    record.tree.count(*timed, Counter::Preempted,
                      preemptions *
                          std::min(absence / (blockings + preemptions),
                                   static_cast<Ticks>(longestPreemption / secondsPerTick)));
}

} // namespace

void startLap() {
  countSwitches();
  readClocks(clock::secondsPerTick());
}

void endLap() {
  const Lap ended = lap;
  const double secondsPerTick = clock::secondsPerTick();
  readClocks(secondsPerTick);
  // Reading the processor time lets the kernel run other tasks, which is no cost of measuring.
  guest.busySince = lap.start;
  const double seconds =
      (static_cast<double>(elapsed(ended.start, lap.start)) * secondsPerTick) -
      (static_cast<double>(elapsed(ended.processorTime, lap.processorTime)) * 1e-9);
  if (ThreadRecord *record = tickwood_thread.record(); record != nullptr && seconds > leastAbsence)
    charge(*record, ended, static_cast<Ticks>(seconds / secondsPerTick), secondsPerTick);
}

void noteWait(LivePath &path, Ticks start) {
  if (start < lap.start)
    return;
  lap.waited += elapsed(start, clock::now());
  lap.latestWait = &path;
}

} // namespace tickwood::runtime
