#include "runtime/adaptive_timing.h"

#include "runtime/background_thread.h"
#include "runtime/process.h"
#include "runtime/runtime_scope.h"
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

bool isOverBudget(Track &track) {
  const double now = clock::uptime();
  const double earned =
      track.creditUpdated == 0 ? mostCredit : budget * (now - track.creditUpdated);
  track.creditUpdated = now;
  track.credit = std::clamp(track.credit + earned, -mostCredit, mostCredit) -
                 (callsPerReview * clock::timedCallCost());
  return track.credit < 0;
}

bool hasShortCalls(Node &node) {
  // Nested calls of a recursive node overlap, and would be summed many times over.
  constexpr Ticks unit = 256;
  const auto spent =
      static_cast<std::uint32_t>((node.isRecursive ? node.timed.self : node.timed.total) / unit);
  const Ticks lately = (spent - std::exchange(node.spentAtReview, spent)) * unit;
  return static_cast<double>(lately) * clock::secondsPerTick() < callsPerReview * shortCall;
}

bool shouldOnlyCount(Track &track, Node &node) {
  if (node.staysTimed || node.staysOnTimeline)
    return false;
  if (options().timing == Timing::Off || node.key == offKey)
    return true;
  if (node.calls == 0)
    return false;
  const bool isShort = hasShortCalls(node);
  return (isOverBudget(track) && isShort) ||
         tickwood_thread.position.top->depth > deepestTimedFrame;
}

bool isLandmark(Key key) {
  const std::lock_guard lock(process().mutex);
  return process().functions.isLandmark(key);
}

void timeAgainIfSlow(Node &node, Samples &samples) {
  const std::uint64_t allCalls = callsOf(node);
  const std::uint64_t calls = allCalls - std::exchange(samples.callsAtReview, allCalls);
  const Ticks ticks = samples.ticks - std::exchange(samples.ticksAtReview, samples.ticks);
  if (static_cast<double>(ticks) * clock::secondsPerTick() > static_cast<double>(calls) * slowCall)
    timeAgain(node);
}

} // namespace

void review(Track &track, Node &caller, Node &node) {
  // A forked child that only goes on to exec needs no snapshots, and one with real work does.
  if (node.calls > 0)
    startBackgroundThread();
  if (options().timing == Timing::Exact && node.key != offKey) {
    node.untilReview = std::numeric_limits<std::uint16_t>::max();
    return;
  }
  node.untilReview = callsPerReview;
  if (!node.isCountedOnly && !shouldOnlyCount(track, node))
    return;
  const RuntimeScope scope;
  if (timeline::tickwood_traces_calls && !node.isCountedOnly) {
    node.staysOnTimeline = isLandmark(node.key);
    if (node.staysOnTimeline)
      return;
    timeline::noteCountedOnly(track, node.key);
  }
  node.wasCountedOnly = true;
  node.isCountedOnly = true;
  track.tree.countInline(caller, node);
  if (options().timing == Timing::Adaptive && node.key != offKey)
    startSampling();
}

void sampleThreads(Ticks interval) {
  for (Track *track : process().tracks.watched()) {
    const std::lock_guard lock(track->tree.mutex);
    Node *node = track->watched->cursor->node;
    const Frame *top = track->watched->top;
    const Node *timed = top->node;
    const bool isInHook = timed == nullptr && top != &track->base;
    if (node == nullptr || node == timed || isInHook || !node->wasCountedOnly ||
        node == track->borrowed)
      continue;
    Samples &samples = track->samples[{timed, node}];
    samples.ticks += interval;
    samples.squares += static_cast<double>(interval) * static_cast<double>(interval);
    if (++samples.count % samplesPerReview == 0 && node->key != offKey)
      timeAgainIfSlow(*node, samples);
  }
}

// Some 2500 samples in the first two seconds put a share within 2% of the run. After that fewer
// will do, and each one preempts a thread on a busy machine.
double samplingInterval(double seconds) { return std::clamp(seconds / 2500, 0.0008, 0.005); }

} // namespace tickwood::runtime
