#pragma once

#include "common/model/counters.h"
#include "runtime/tree/routine.h"
#include "runtime/tree/timed_calls.h"

#include <array>
#include <cstddef>

namespace tickwood::runtime {

using PathCounters = std::array<Relaxed<std::uint64_t>, counterCount>;

struct Block;
struct CellLink;
struct LivePath;
struct Site;

/// What the cursor points to: the start of a path's strip of cells. See cell_table.h.
struct Strip {
  /// Null in a Site, in `nowhere` and in a retired strip, all of which the full hook sorts out.
  LivePath *path;
  std::int64_t blockDistance;
};

static_assert(offsetof(Strip, blockDistance) == offsetof(abi::Strip, blockDistance));

/// Fills every free slot, so that a search needs no test for null.
[[gnu::visibility("hidden")]] extern LivePath vacant;
[[gnu::visibility("hidden")]] extern LivePath *noCallees[1];

/// One call path of one thread, while the program runs. It never moves.
struct LivePath {
  static constexpr std::uint32_t longestProbe = 8;

  /// Calls from several depths share it, so it can be entered while it is open.
  bool isRecursive = false;
  Relaxed<bool> isCountedOnly;
  Relaxed<bool> wasCountedOnly;
  /// A region or stage of the API begins or ends inside, so the runtime must see it return.
  bool staysTimed : 1 = false;
  bool stripHasCells : 1 = false;
  /// Entries through the runtime until it next considers how to treat this path.
  std::uint16_t untilReview = 1;
  Key key = noKey;
  std::uint32_t mask = 0;
  /// Callees by key, each within `longestProbe` slots of its first.
  LivePath **slots = noCallees;
  Strip *strip = nullptr;
  const Routine *routine = &rootRoutine;
  /// Those that came through the runtime; cells and blocks count the rest.
  Relaxed<std::uint64_t> calls;
  TimedCalls timed;
  LivePath *parent = nullptr;
  CellLink *cells = nullptr;        ///< Those that lead here.
  Site *site = nullptr;             ///< The latest that was made to lead here.
  Block *block = nullptr;           ///< Null unless its body needs one.
  PathCounters *counters = nullptr; ///< Null until one is used.
  std::uint32_t spentAtReview = 0;  ///< In units of 256 ticks, and wrapping.
  std::uint32_t index = 0;          ///< In its tree.

  [[gnu::always_inline]] bool is(Routine::Kind kind) const { return routine->kind == kind; }

  /// Needs `counters`.
  void count(Counter counter, std::uint64_t amount) const {
    Relaxed<std::uint64_t> &value = (*counters)[static_cast<std::size_t>(counter)];
    value = combined(counter, value.get(), amount);
  }

  /// The path of the body whose code runs here: this one, but for copies and scopes.
  [[gnu::always_inline]] LivePath &host() {
    LivePath *path = this;
    while (path->is(Routine::Copy) || path->is(Routine::Scope))
      path = path->parent;
    return *path;
  }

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

inline bool isPaused(const LivePath *path) {
  while (path != nullptr && path->routine->function != pausedFunction)
    path = path->parent;
  return path != nullptr;
}

} // namespace tickwood::runtime
