#pragma once

#include "runtime/thread_state.h"
#include "runtime/timer_tree.h"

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

/// What one thread or fiber records. It outlives them, and is then lent to another.
class Track {
public:
  explicit Track(std::uint32_t threadNumber);

  const std::uint32_t threadNumber;
  TimerTree tree;
  /// Below the outermost timed call. It is never open.
  Frame base;
  /// Seconds that timing may still cost before short functions are only counted.
  double credit = 0;
  double creditUpdated = 0;
  /// The path that an OpenMP worker has borrowed. Time there is waiting, not work.
  Relaxed<Node *> borrowed;
  /// By rank. TimerTree::mutex guards additions.
  std::map<std::uint32_t, Traffic> sends;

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

  /// Needs a RuntimeScope.
  void addFrameInside(Frame &outer);
  /// Forgets everything measured, and starts the open frames again.
  void clear(const Position &position);
};

/// Closes the timed frames inside `frame`, which an exception or a jump has passed over.
void closeFramesInside(Position &position, const Frame &frame);

} // namespace tickwood::runtime
