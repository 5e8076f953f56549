#pragma once

#include "runtime/thread_state.h"
#include "runtime/timer_tree.h"

#include <vector>

namespace tickwood::runtime {

/// The time that the sampler found in one counted-only node, below one timed node.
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
  Node *node = nullptr; ///< Where it was counted.
  Ticks start = 0;
  const Frame *overlay = nullptr; ///< Null once the cursor has had to be settled.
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
class Track {
public:
  explicit Track(std::uint32_t threadNumber);

  const std::uint32_t threadNumber;
  TimerTree tree;
  /// Null until something is recorded in a timeline.
  timeline::Buffer *events;
  /// Below the outermost timed call. It is never open.
  Frame base;
  /// Seconds that timing may still cost before short functions are only counted.
  double credit = 0;
  double creditUpdated = 0;
  /// The path that an OpenMP worker has borrowed. Time there is waiting, not work.
  Relaxed<Node *> borrowed;
  std::vector<OpenScope> scopes;
  std::map<std::pair<FunctionKind, std::string_view>, abi::Descriptor *> scopeNames;
  /// Rows that no longer name their node, so that a return to one is noticed.
  std::map<const Row *, Node *> retiredRows;

  // TimerTree::mutex guards additions to these.
  std::map<std::uint32_t, Traffic> sends; ///< By rank.
  std::map<std::pair<const Node *, const ObjectType *>, ObjectEvents> objects;

  // Process::mutex guards the rest.

  /// The running thread's position; null while no thread can be watched here.
  const Position *watched = nullptr;
  /// A fiber's position while it is suspended.
  Position parked{.cursor = tree.root().row, .top = &base};
  /// Since when; 0 unless it is suspended.
  Ticks parkedSince = 0;
  const void *parkedIn = nullptr;
  /// By timed node, which is null where there was none, and counted-only node.
  std::map<std::pair<const Node *, const Node *>, Samples> samples;

  [[nodiscard]] bool hasOpenPause() const;
  void ensureFrameInside(Frame &outer);
  /// Forgets everything measured, and starts the open frames again.
  void clear(const Position &position);
};

/// Closes the timed frames inside `frame`, which an exception or a jump has passed over.
/// Returns whether there was an overlay among them.
bool closeFramesInside(Position &position, const Frame &frame);

} // namespace tickwood::runtime
