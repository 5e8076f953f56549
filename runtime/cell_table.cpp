#include "runtime/cell_table.h"

#include "runtime/private_heap.h"
#include "runtime/thread_state.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace tickwood::runtime {

static_assert(offsetof(Cell, row) == offsetof(abi::Cell, row) &&
              offsetof(Cell, calls) == offsetof(abi::Cell, calls) &&
              offsetof(Cell, calleesRow) == offsetof(abi::Cell, calleesRow));

namespace {

/// How far past the start of any row the inline code may read.
constexpr std::size_t reach = CellTable::keyLimit * sizeof(Cell);

/// Bounds the memory that moving rows may waste, beyond one cell for each path.
constexpr std::size_t spareCells = 1 << 18;

/// Zeroed blocks for all threads, each followed by `reach` readable bytes.
template <typename Element> class Blocks {
public:
  std::span<Element> take(std::size_t count) {
    constexpr std::size_t regionCount = (std::size_t{8} << 20) / sizeof(Element);
    static_assert(regionCount * sizeof(Element) >= 2 * reach);
    const std::lock_guard lock(heapMutex);
    if (left.size() < count)
      left = {static_cast<Element *>(mapPages((regionCount * sizeof(Element)) + reach)),
              regionCount};
    return std::exchange(left, left.subspan(count)).first(count);
  }

private:
  std::span<Element> left;
};

// Apart, so that a row without cells never reads part of a cell as if it were one.
constinit Blocks<Row> rowBlocks;
constinit Blocks<Cell> cellBlocks;

/// Blocks double, so that a thread with few paths takes little.
std::size_t nextBlockSize(std::size_t taken) {
  return std::clamp<std::size_t>(taken, 64, CellTable::keyLimit);
}

bool isFree(const Cell &cell) { return cell.calleesRow == nullptr; }

/// The cells from the start of a row that belong to this thread. The first cell keeps that.
std::uint64_t lengthOfRow(const Node &node) {
  return node.rowHasCells ? reinterpret_cast<const Cell *>(node.row)->calls.get() : 0;
}

void claim(Cell &cell, Node &callee) {
  cell.calleesRow = callee.row;
  cell.nextToSameCallee = std::exchange(callee.cells, &cell);
}

void leadToNewRow(Node &node) {
  for (Cell *cell = node.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->calleesRow = node.row;
}

} // namespace

constinit Row nowhere[reach / sizeof(Row)]{};

void CellTable::giveRow(Node &node) {
  if (spareRows.empty())
    spareRows = rowBlocks.take(nextBlockSize(rowsTaken));
  ++rowsTaken;
  node.row = std::exchange(spareRows, spareRows.subspan(1)).data();
  node.row->node = &node;
}

void CellTable::open(Node &caller, Node &callee) {
  if (callee.key >= keyLimit)
    return;
  Cell *cell = callee.key < lengthOfRow(caller) ? reinterpret_cast<Cell *>(caller.row) + callee.key
                                                : nullptr;
  if (cell != nullptr && isFree(*cell))
    claim(*cell, callee);
  // The first cell of a row names no callee, although it looks as if it did.
  if (cell != nullptr && cell->calleesRow == callee.row && static_cast<void *>(cell) != callee.row)
    cell->row = caller.row;
  else if (cellsLeftBehind < rowsTaken + spareCells)
    moveRow(caller);
}

void CellTable::retireRow(Node &node) {
  for (const Node *callee : std::span(node.slots, node.mask + 1))
    for (Cell *cell = callee->cells; cell != nullptr; cell = cell->nextToSameCallee)
      if (cell->row == node.row)
        cell->row = nullptr;
  node.row->node = nullptr;
  node.rowHasCells = false;
  giveRow(node);
  leadToNewRow(node);
}

/// Takes cells for all known callees, timed or not, so that a row seldom moves twice.
void CellTable::moveRow(Node &caller) {
  std::vector<Node *> callees;
  std::ranges::copy_if(std::span(caller.slots, caller.mask + 1), std::back_inserter(callees),
                       [](const Node *callee) { return callee->key < keyLimit; });
  if (caller.rowHasCells)
    cellsLeftBehind += callees.size();

  Cell *cells = findRoom(callees);
  cells->calls = room.data() + room.size() - cells;
  caller.rowHasCells = true;
  caller.row = reinterpret_cast<Row *>(cells);
  cells->row = reinterpret_cast<Row *>(&caller); // This is Row::node.
  cells->calleesRow = caller.row;
  leadToNewRow(caller);
  for (Node *callee : callees) {
    claim(cells[callee->key], *callee);
    if (callee->isCountedOnly)
      cells[callee->key].row = caller.row;
  }
}

Cell *CellTable::findRoom(std::span<Node *const> callees) {
  constexpr std::size_t longestSearchKept = 64;
  const Key lastKey = std::ranges::max(callees, {}, &Node::key)->key;
  for (std::size_t start = 0;; ++start) {
    if (start + lastKey >= room.size()) {
      room = cellBlocks.take(lastKey + nextBlockSize(cellsTaken));
      cellsTaken += room.size();
      start = 0;
    }
    Cell *cells = &room[start];
    const auto fits = [&](const Node *callee) { return isFree(cells[callee->key]); };
    if (isFree(*cells) && std::ranges::all_of(callees, fits)) {
      room = room.subspan(start - std::min(start, longestSearchKept));
      return cells;
    }
  }
}

void timeAgain(Node &node) {
  node.isCountedOnly = false;
  for (Cell *cell = node.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->row = nullptr;
}

std::uint64_t callsOf(const Node &node) {
  std::uint64_t calls = node.calls;
  for (const Cell *cell = node.cells; cell != nullptr; cell = cell->nextToSameCallee)
    calls += cell->calls;
  return calls;
}

void clearCalls(Node &node) {
  node.calls = 0;
  for (Cell *cell = node.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->calls = 0;
}

} // namespace tickwood::runtime
