#include "runtime/sampling/adaptive_timing.h"

#include "runtime/state/process.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <utility>

namespace tickwood::runtime {
namespace {

constexpr std::uint16_t callsPerReview = 64;
/// A program with very many paths would spend long on the first calls of each.
constexpr std::uint16_t callsPerReviewOverBudget = 8;
constexpr double secondsPerReview = 0.008;

/// The share of a thread's time that timing may take, and the most seconds that can be saved up.
constexpr double budgetShare = 0.004;
constexpr double mostCredit = 0.0002;

/// Bounds the memory of frames, also of those that a jump through uninstrumented code leaves open.
constexpr std::uint32_t deepestTimedFrame = 10'000;

constexpr double newPathCost = 1e-6;

constexpr double shortCall = 10e-6;
constexpr double slowCall = 4 * shortCall;

struct Budget : RecordPart {
  static constexpr Slot slot = Slot::Budget;

  /// What a counted-only path has done since it was last reviewed.
  struct Lately {
    double seconds = 0;
    std::uint64_t earlierCalls = 0;
  };

  /// Seconds that timing may still cost before short functions are only counted.
  double credit = mostCredit;
  double updated = clock::uptime();
  std::unordered_map<const LivePath *, Lately> countedOnly;

  /// Returns whether there was enough.
  bool spend(double seconds) {
    const double now = clock::uptime();
    credit = std::clamp(credit + (budgetShare * (now - std::exchange(updated, now))), -mostCredit,
                        mostCredit) -
             seconds;
    return credit >= 0;
  }
};

bool hasShortCalls(LivePath &path, std::uint16_t calls) {
  // Nested calls of a recursive path overlap, and would be summed many times over.
  constexpr Ticks unit = 256;
  const auto spent =
      static_cast<std::uint32_t>((path.isRecursive ? path.timed.self : path.timed.total) / unit);
  const Ticks lately = (spent - std::exchange(path.spentAtReview, spent)) * unit;
  return static_cast<double>(lately) * clock::secondsPerTick() < calls * shortCall;
}

/// Real recursion takes stack. Frames that a jump has left open pile up without.
bool hasPileOfFrames() {
  constexpr std::uint32_t distance = 64;
  const TimedFrame *top = tickwood_thread.position.top;
  if (top->depth <= deepestTimedFrame)
    return false;
  const TimedFrame *outer = top;
  while (outer->depth > top->depth - distance)
    outer = outer->outer;
  return options().timing != Timing::Exact || top->firstStack >= outer->firstStack;
}

bool shouldOnlyCount(ThreadRecord &record, LivePath &path) {
  const Routine &routine = *path.routine;
  const bool isUnnamed = routine.function == unnamedFunction && !routine.isWait;
  if (path.staysTimed || (routine.isLandmark && tickwood_traces_calls))
    return false;
  if (options().timing == Timing::Off || isUnnamed || hasPileOfFrames())
    return true;
  if (options().timing == Timing::Exact || routine.isWait) {
    path.untilReview = 16 * callsPerReview;
    return false;
  }
  auto &budget = record.part<Budget>();
  if (path.calls + path.timed.count == 0) {
    if (budget.spend(newPathCost))
      return false;
    path.untilReview = callsPerReviewOverBudget;
    return routine.hasProvedShort && routine.functionKind == FunctionKind::Function;
  }
  const auto calls = static_cast<std::uint16_t>(
      std::min<std::uint64_t>(std::max(path.calls.get(), path.timed.count.get()), callsPerReview));
  const bool isShort = hasShortCalls(path, calls);
  return !budget.spend(calls * clock::timedCallCost()) && isShort;
}

} // namespace

bool review(ThreadRecord &record, LivePath &path) {
  path.untilReview = callsPerReview;
  if (path.isCountedOnly || !shouldOnlyCount(record, path))
    return false;
  path.routine->hasProvedShort = true;
  path.wasCountedOnly = true;
  path.isCountedOnly = true;
  return true;
}

void noteTimeIn(ThreadRecord &record, LivePath &path, double seconds) {
  if (!path.isCountedOnly || !path.is(Routine::Body) || path.routine->function == unnamedFunction ||
      options().timing != Timing::Adaptive)
    return;
  Budget::Lately &lately = record.part<Budget>().countedOnly[&path];
  if ((lately.seconds += seconds) < secondsPerReview)
    return;
  const std::lock_guard lock(record.tree.mutex);
  const std::uint64_t calls = callsOf(path);
  if (lately.seconds > static_cast<double>(calls - lately.earlierCalls) * slowCall)
    timeAgain(path);
  lately = {.earlierCalls = calls};
}

} // namespace tickwood::runtime
