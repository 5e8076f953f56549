#include "runtime/sampling/adaptive_timing.h"

#include "runtime/os/runtime_scope.h"
#include "runtime/sampling/background_thread.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <utility>

namespace tickwood::runtime {
namespace {

constexpr std::uint16_t callsPerReview = 64;
constexpr std::uint32_t samplesPerReview = 8;

/// The share of a thread's time that timing may take, and the most seconds that can be saved up.
constexpr double budget = 0.004;
constexpr double mostCredit = 0.0002;

/// Bounds the memory of frames, also of those that a jump through uninstrumented code leaves open.
constexpr std::uint32_t deepestTimedFrame = 10'000;

constexpr double shortCall = 10e-6;
constexpr double slowCall = 4 * shortCall;

bool isOverBudget(ThreadRecord &record) {
  const double now = clock::uptime();
  const double earned =
      record.creditUpdated == 0 ? mostCredit : budget * (now - record.creditUpdated);
  record.creditUpdated = now;
  record.credit = std::clamp(record.credit + earned, -mostCredit, mostCredit) -
                  (callsPerReview * clock::timedCallCost());
  return record.credit < 0;
}

bool hasShortCalls(LivePath &path) {
  // Nested calls of a recursive path overlap, and would be summed many times over.
  constexpr Ticks unit = 256;
  const auto spent =
      static_cast<std::uint32_t>((path.isRecursive ? path.timed.self : path.timed.total) / unit);
  const Ticks lately = (spent - std::exchange(path.spentAtReview, spent)) * unit;
  return static_cast<double>(lately) * clock::secondsPerTick() < callsPerReview * shortCall;
}

bool shouldOnlyCount(ThreadRecord &record, LivePath &path) {
  if (path.staysTimed || path.staysOnTimeline)
    return false;
  if (options().timing == Timing::Off || path.key == offKey)
    return true;
  if (path.calls == 0)
    return false;
  const bool isShort = hasShortCalls(path);
  return (isOverBudget(record) && isShort) ||
         tickwood_thread.position.top->depth > deepestTimedFrame;
}

bool isLandmark(Key key) {
  const std::lock_guard lock(process().mutex);
  return process().functions.isLandmark(key);
}

void timeAgainIfSlow(LivePath &path, Samples &samples) {
  const std::uint64_t allCalls = callsOf(path);
  const std::uint64_t calls = allCalls - std::exchange(samples.callsAtReview, allCalls);
  const Ticks ticks = samples.ticks - std::exchange(samples.ticksAtReview, samples.ticks);
  if (static_cast<double>(ticks) * clock::secondsPerTick() > static_cast<double>(calls) * slowCall)
    timeAgain(path);
}

} // namespace

void review(ThreadRecord &record, LivePath &caller, LivePath &path) {
  // A forked child that only goes on to exec needs no snapshots, and one with real work does.
  if (path.calls > 0)
    startBackgroundThread();
  if (options().timing == Timing::Exact && path.key != offKey) {
    path.untilReview = std::numeric_limits<std::uint16_t>::max();
    return;
  }
  path.untilReview = callsPerReview;
  if (!path.isCountedOnly && !shouldOnlyCount(record, path))
    return;
  const RuntimeScope scope;
  if (tracing::tickwood_traces_calls && !path.isCountedOnly) {
    path.staysOnTimeline = isLandmark(path.key);
    if (path.staysOnTimeline)
      return;
    tracing::noteCountedOnly(record, path.key);
  }
  path.wasCountedOnly = true;
  path.isCountedOnly = true;
  record.tree.countInline(caller, path);
  if (options().timing == Timing::Adaptive && path.key != offKey)
    startSampling();
}

void sampleThreads(Ticks interval) {
  for (ThreadRecord *record : process().records.watched()) {
    const std::lock_guard lock(record->tree.mutex);
    LivePath *path = record->watched->cursor->path;
    const TimedFrame *top = record->watched->top;
    const LivePath *timed = top->path;
    const bool isInHook = timed == nullptr && top != &record->base;
    if (path == nullptr || path == timed || isInHook || !path->wasCountedOnly ||
        path == record->borrowed)
      continue;
    Samples &samples = record->samples[{timed, path}];
    samples.ticks += interval;
    samples.squares += static_cast<double>(interval) * static_cast<double>(interval);
    if (++samples.count % samplesPerReview == 0 && path->key != offKey)
      timeAgainIfSlow(*path, samples);
  }
}

// Some 2500 samples in the first two seconds put a share within 2% of the run. After that fewer
// will do, and each one preempts a thread on a busy machine.
double samplingInterval(double seconds) { return std::clamp(seconds / 2500, 0.0008, 0.005); }

} // namespace tickwood::runtime
