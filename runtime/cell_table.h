#pragma once

#include "runtime/node.h"

#include <span>

// The table that the inline code reads. Each node has a row, with a cell for each callee at an
// offset that depends only on the callee's function, so an entry is one look with no search. Rows
// are sparse, and are laid over each other where their cells do not meet:
//
//   main's row   M . . a . b
//   a's row        A . . c         memory: M A . a c b
//
// A row that needs a cell that is taken moves. Old rows and cells stay valid for ever, since open
// frames and interrupted hooks still refer to them.

namespace tickwood::runtime {

/// See abi::Cell.
struct Cell {
  Relaxed<Row *> row; ///< Null while the callee is timed.
  Relaxed<std::uint64_t> calls;
  Relaxed<Row *> calleesRow; ///< Null in a free cell.
  Cell *nextToSameCallee;
};

/// One thread's cells. TimerTree::mutex guards it, and the functions below it.
class CellTable {
public:
  /// Functions with later keys are counted out of line.
  static constexpr Key keyLimit = 0xffff;

  static constexpr std::uint32_t offsetOf(Key key) {
    return key < keyLimit ? key * sizeof(Cell) : 0;
  }

  /// Gives a new node a row without cells.
  void giveRow(Node &node);

  /// Lets the inline code count the calls from `caller` to `callee`, unless memory is short.
  void open(Node &caller, Node &callee);

  /// Gives the node a new row. Its old one is left without a node, and matches no call.
  void retireRow(Node &node);

private:
  void moveRow(Node &caller);
  Cell *findRoom(std::span<Node *const> callees);

  std::span<Row> spareRows;
  std::size_t rowsTaken = 0;
  /// From where the search for room starts to the end of the newest block.
  std::span<Cell> room;
  std::size_t cellsTaken = 0;
  std::size_t cellsLeftBehind = 0;
};

/// Closes the cells that lead to a node, so that its calls reach the runtime again.
void timeAgain(Node &node);

std::uint64_t callsOf(const Node &node);
void clearCalls(Node &node);

} // namespace tickwood::runtime
