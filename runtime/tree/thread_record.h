#pragma once

#include "runtime/tree/thread_state.h"
#include "runtime/tree/timer_tree.h"

#include <vector>

namespace tickwood::runtime {

/// The time that the sampler found in one counted-only path, below one timed path.
struct Samples {
  Ticks ticks = 0;
  double squares = 0;
  std::uint32_t count = 0;
  Ticks ticksAtReview = 0;
  std::uint64_t callsAtReview = 0;
};

struct Traffic {
  Relaxed<std::uint64_t> messages;
  Relaxed<std::uint64_t> bytes;
};

/// A region, stage or pause that the program has begun and not ended.
struct OpenScope {
  const abi::Descriptor *descriptor;
  Key key;
  LivePath *path = nullptr; ///< Where it was counted.
  Ticks start = 0;
  const TimedFrame *overlay = nullptr; ///< Null once the cursor has had to be settled.
};

/// A type's name, and how many of its objects are alive in the process.
using ObjectType = std::pair<const std::string, std::atomic<std::int64_t>>;

struct ObjectEvents {
  Relaxed<std::uint64_t> created;
  Relaxed<std::uint64_t> destroyed;
  Relaxed<std::uint64_t> createdBytes;
  Relaxed<std::uint64_t> peakLive;
};

/// What one thread or fiber records. It outlives them, and is then lent to another.
class ThreadRecord {
public:
  explicit ThreadRecord(std::uint32_t threadNumber);

  const std::uint32_t threadNumber;
  TimerTree tree;
  /// Null until something is recorded in a timeline.
  tracing::Buffer *events;
  /// Below the outermost timed call. It is never open.
  TimedFrame base;
  /// Seconds that timing may still cost before short functions are only counted.
  double credit = 0;
  double creditUpdated = 0;
  /// The path that an OpenMP worker has borrowed. Time there is waiting, not work.
  Relaxed<LivePath *> borrowed;
  std::vector<OpenScope> scopes;
  std::map<std::pair<FunctionKind, std::string_view>, abi::Descriptor *> scopeNames;
  /// Strips that no longer name their path, so that a return to one is noticed.
  std::map<const Strip *, LivePath *> retiredStrips;

  // TimerTree::mutex guards additions to these.
  std::map<std::uint32_t, Traffic> sends; ///< By rank.
  std::map<std::pair<const LivePath *, const ObjectType *>, ObjectEvents> objects;

  // Process::mutex guards the rest.

  /// The running thread's position; null while no thread can be watched here.
  const ThreadPosition *watched = nullptr;
  /// A fiber's position while it is suspended.
  ThreadPosition parked{.cursor = tree.root().strip, .top = &base};
  /// Since when; 0 unless it is suspended.
  Ticks parkedSince = 0;
  const void *parkedIn = nullptr;
  /// By timed path, which is null where there was none, and counted-only path.
  std::map<std::pair<const LivePath *, const LivePath *>, Samples> samples;

  [[nodiscard]] bool hasOpenPause() const;
  void ensureFrameInside(TimedFrame &outer);
  /// Forgets everything measured, and starts the open frames again.
  void clear(const ThreadPosition &position);
};

/// Closes the timed frames inside `frame`, which an exception or a jump has passed over.
/// Returns whether there was an overlay among them.
bool closeFramesInside(ThreadPosition &position, const TimedFrame &frame);

} // namespace tickwood::runtime
