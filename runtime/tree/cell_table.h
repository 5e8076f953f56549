#pragma once

#include "runtime/tree/live_path.h"

#include <span>

// The table that the inline code reads. Each path has a strip, with a cell for each callee at an
// offset that depends only on the callee's function, so an entry is one look with no search. Strips
// are sparse, and are laid over each other where their cells do not meet:
//
//   main's strip   M . . a . b
//   a's strip        A . . c         memory: M A . a c b
//
// A strip that needs a cell that is taken moves. Old strips and cells stay valid for ever, since
// open frames and interrupted hooks still refer to them.

namespace tickwood::runtime {

/// See abi::CallCell.
struct CallCell {
  Relaxed<Strip *> strip; ///< Null while the callee is timed.
  Relaxed<std::uint64_t> calls;
  Relaxed<Strip *> calleesStrip; ///< Null in a free cell.
  CallCell *nextToSameCallee;
};

/// One thread's cells. TimerTree::mutex guards it, and the functions below it.
class CellTable {
public:
  /// Functions with later keys are counted out of line.
  static constexpr Key keyLimit = 0xffff;

  static constexpr std::uint32_t offsetOf(Key key) {
    return key < keyLimit ? key * sizeof(CallCell) : 0;
  }

  /// Gives a new path a strip without cells.
  void giveStrip(LivePath &path);

  /// Lets the inline code count the calls from `caller` to `callee`, unless memory is short.
  void open(LivePath &caller, LivePath &callee);

  /// Gives the path a new strip. Its old one is left without a path, and matches no call.
  void retireStrip(LivePath &path);

private:
  void moveStrip(LivePath &caller);
  CallCell *findRoom(std::span<LivePath *const> callees);

  std::span<Strip> spareStrips;
  std::size_t stripsTaken = 0;
  /// From where the search for room starts to the end of the newest block.
  std::span<CallCell> room;
  std::size_t cellsTaken = 0;
  std::size_t cellsLeftBehind = 0;
};

/// Closes the cells that lead to a path, so that its calls reach the runtime again.
void timeAgain(LivePath &path);

std::uint64_t callsOf(const LivePath &path);
void clearCalls(LivePath &path);

} // namespace tickwood::runtime
