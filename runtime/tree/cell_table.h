#pragma once

#include "runtime/tree/block.h"

#include <span>

// The table that the inline code reads. Each path has a strip, with a cell for each callee at an
// offset that depends only on the callee's key, so an entry is one look with no search. Strips are
// sparse, and are laid over each other where their cells do not meet:
//
//   main's strip   M . . a . b
//   a's strip        A . . c         memory: M A . a c b
//
// A strip that needs a cell that is taken moves. Old strips and cells stay valid for ever, since
// open calls and interrupted hooks still refer to them.

namespace tickwood::runtime {

/// See abi::CallCell.
struct CallCell {
  Relaxed<Strip *> strip; ///< Null while the callee is timed.
  Relaxed<std::uint64_t> calls;
  Relaxed<Strip *> calleesStrip; ///< Null in a free cell.
  Site *calleesBlock;
};

/// One of the cells that lead to a path. A cell has no room for this.
struct CellLink {
  CallCell *cell;
  CellLink *next;
};

void forEachCellTo(const LivePath &path, auto visit) {
  for (const CellLink *link = path.cells; link != nullptr; link = link->next)
    visit(*link->cell);
}

/// One thread's cells and blocks. TimerTree::mutex guards it, and the functions below it.
class CellTable {
public:
  /// Bodies with later keys are counted out of line.
  static constexpr Key keyLimit = 0xffff;

  static constexpr std::uint32_t offsetOf(Key key) {
    return key < keyLimit ? key * sizeof(CallCell) : 0;
  }

  /// Gives a new path a strip without cells, and a block if its body needs one.
  void equip(LivePath &path);

  /// Lets the inline code count the calls from `caller` to `callee`, unless memory is short.
  void open(LivePath &caller, LivePath &callee);

  /// Gives the path a new strip. Its old one is left without a path, and matches no call.
  void retireStrip(LivePath &path);

private:
  Strip &takeStrip();
  std::uint64_t *takeWords(std::size_t count);
  void giveBlock(LivePath &path);
  void claim(CallCell &cell, LivePath &callee);
  void moveStrip(LivePath &caller);
  CallCell *findRoom(std::span<LivePath *const> callees);

  std::span<Strip> spareStrips;
  std::size_t stripsTaken = 0;
  std::span<std::uint64_t> spareWords;
  std::size_t wordsTaken = 0;
  /// From where the search for room starts to the end of the newest chunk.
  std::span<CallCell> room;
  std::size_t cellsTaken = 0;
  std::size_t cellsLeftBehind = 0;
};

/// Closes the cells and the site that lead to a path, so that its calls reach the runtime again.
void timeAgain(LivePath &path);

/// Without those that a block has counted.
std::uint64_t callsOf(const LivePath &path);
void clearCalls(LivePath &path);

/// The cursor of a thread that has no path, or whose hooks are ignored. It is all zeros, and serves
/// as the block of any body: what is counted there is never read.
struct Nowhere {
  std::uint64_t counters[abi::mostSlots];
  Strip strip[((abi::mostSlots * sizeof(Site)) + (CellTable::keyLimit * sizeof(CallCell))) /
              sizeof(Strip)];

  [[gnu::always_inline]] bool holds(const void *cursor) const {
    return reinterpret_cast<std::uintptr_t>(cursor) - reinterpret_cast<std::uintptr_t>(this) <
           sizeof *this;
  }
};

[[gnu::visibility("hidden")]] extern Nowhere nowhere;

/// A strip that no longer names its path keeps it in the place of its distance.
struct RetiredStrip {
  static constexpr std::int64_t tag = 1; ///< No distance is odd.

  /// Null for any other strip without a path.
  [[gnu::always_inline]] static LivePath *formerPathOf(const Strip &strip) {
    return (strip.blockDistance & tag) != 0
               ? reinterpret_cast<LivePath *>(strip.blockDistance - tag)
               : nullptr;
  }
};

} // namespace tickwood::runtime
