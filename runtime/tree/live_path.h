#pragma once

#include "common/abi/abi.h"
#include "common/model/counters.h"
#include "runtime/tree/timed_calls.h"

#include <array>
#include <cstddef>

namespace tickwood::runtime {

/// Names a function within this process, from 1 up.
using Key = std::uint32_t;
/// Equals no descriptor's key, not even the 0 of a function that was never called.
inline constexpr Key noKey = ~Key{0};

using PathCounters = std::array<Relaxed<std::uint64_t>, counterCount>;

struct LivePath;
struct CallCell;

/// What the cursor points to: the start of a path's strip of cells. See cell_table.h.
struct Strip {
  LivePath *path;
};

/// Fills every free slot, so that a search needs no test for null.
[[gnu::visibility("hidden")]] extern LivePath vacant;
[[gnu::visibility("hidden")]] extern LivePath *noCallees[1];

/// One call path of one thread. It never moves.
struct LivePath {
  static constexpr std::uint32_t longestProbe = 8;

  // First abi::PathHeader.
  Relaxed<std::uint64_t> flops;
  /// Stands for a function that is already on the stack, so it can be entered while it is open.
  bool isRecursive = false;

  Relaxed<bool> isCountedOnly;
  Relaxed<bool> wasCountedOnly;
  /// A region or stage of the API begins or ends inside, so the runtime must see it return.
  bool staysTimed : 1 = false;
  /// A mark, a stage or a function with arguments, in a run that is traced.
  bool staysOnTimeline : 1 = false;
  bool stripHasCells : 1 = false;
  /// A region or stage that this thread opened through the API.
  Relaxed<bool> isManual;
  /// Entries through the runtime until it next considers how to treat this path.
  std::uint16_t untilReview = 1;
  /// Callees by key, each within `longestProbe` slots of its first.
  LivePath **slots = noCallees;
  std::uint32_t mask = 0;
  Key key = noKey;
  Strip *strip = nullptr;
  /// Those that came through the runtime; the cells count the rest.
  Relaxed<std::uint64_t> calls;
  TimedCalls timed;
  LivePath *parent = nullptr;
  CallCell *cells = nullptr;        ///< Those that lead here.
  PathCounters *counters = nullptr; ///< Null until one is used.
  std::uint32_t spentAtReview = 0;  ///< In units of 256 ticks, and wrapping.
  std::uint32_t index = 0;          ///< In its tree.

  [[gnu::always_inline]] LivePath *findCallee(Key wanted) const {
    // The mask first, since a signal handler may grow the table.
    const std::uint32_t slotMask = mask;
    signalFence();
    LivePath **table = slots;
    for (std::uint32_t step = 0; step < longestProbe; ++step) {
      LivePath *callee = table[(wanted + step) & slotMask];
      if (callee->key == wanted) [[likely]]
        return callee;
      if (callee == &vacant)
        break;
    }
    return nullptr;
  }
};

static_assert(offsetof(LivePath, flops) == offsetof(abi::PathHeader, flops) &&
              offsetof(LivePath, isRecursive) == offsetof(abi::PathHeader, isRecursive));

} // namespace tickwood::runtime
