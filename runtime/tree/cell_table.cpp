#include "runtime/tree/cell_table.h"

#include "runtime/os/private_heap.h"
#include "runtime/tree/thread_state.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace tickwood::runtime {

static_assert(offsetof(CallCell, strip) == offsetof(abi::CallCell, strip) &&
              offsetof(CallCell, calls) == offsetof(abi::CallCell, calls) &&
              offsetof(CallCell, calleesStrip) == offsetof(abi::CallCell, calleesStrip));

namespace {

/// How far past the start of any strip the inline code may read.
constexpr std::size_t reach = CellTable::keyLimit * sizeof(CallCell);

/// Bounds the memory that moving strips may waste, beyond one cell for each path.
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

// Apart, so that a strip without cells never reads part of a cell as if it were one.
constinit Blocks<Strip> stripBlocks;
constinit Blocks<CallCell> cellBlocks;

/// Blocks double, so that a thread with few paths takes little.
std::size_t nextBlockSize(std::size_t taken) {
  return std::clamp<std::size_t>(taken, 64, CellTable::keyLimit);
}

bool isFree(const CallCell &cell) { return cell.calleesStrip == nullptr; }

/// The cells from the start of a strip that belong to this thread. The first cell keeps that.
std::uint64_t lengthOfStrip(const LivePath &path) {
  return path.stripHasCells ? reinterpret_cast<const CallCell *>(path.strip)->calls.get() : 0;
}

void claim(CallCell &cell, LivePath &callee) {
  cell.calleesStrip = callee.strip;
  cell.nextToSameCallee = std::exchange(callee.cells, &cell);
}

void leadToNewStrip(LivePath &path) {
  for (CallCell *cell = path.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->calleesStrip = path.strip;
}

} // namespace

constinit Strip nowhere[reach / sizeof(Strip)]{};

void CellTable::giveStrip(LivePath &path) {
  if (spareStrips.empty())
    spareStrips = stripBlocks.take(nextBlockSize(stripsTaken));
  ++stripsTaken;
  path.strip = std::exchange(spareStrips, spareStrips.subspan(1)).data();
  path.strip->path = &path;
}

void CellTable::open(LivePath &caller, LivePath &callee) {
  if (callee.key >= keyLimit)
    return;
  CallCell *cell = callee.key < lengthOfStrip(caller)
                       ? reinterpret_cast<CallCell *>(caller.strip) + callee.key
                       : nullptr;
  if (cell != nullptr && isFree(*cell))
    claim(*cell, callee);
  // The first cell of a strip names no callee, although it looks as if it did.
  if (cell != nullptr && cell->calleesStrip == callee.strip &&
      static_cast<void *>(cell) != callee.strip)
    cell->strip = caller.strip;
  else if (cellsLeftBehind < stripsTaken + spareCells)
    moveStrip(caller);
}

void CellTable::retireStrip(LivePath &path) {
  for (const LivePath *callee : std::span(path.slots, path.mask + 1))
    for (CallCell *cell = callee->cells; cell != nullptr; cell = cell->nextToSameCallee)
      if (cell->strip == path.strip)
        cell->strip = nullptr;
  path.strip->path = nullptr;
  path.stripHasCells = false;
  giveStrip(path);
  leadToNewStrip(path);
}

/// Takes cells for all known callees, timed or not, so that a strip seldom moves twice.
void CellTable::moveStrip(LivePath &caller) {
  std::vector<LivePath *> callees;
  std::ranges::copy_if(std::span(caller.slots, caller.mask + 1), std::back_inserter(callees),
                       [](const LivePath *callee) { return callee->key < keyLimit; });
  if (caller.stripHasCells)
    cellsLeftBehind += callees.size();

  CallCell *cells = findRoom(callees);
  cells->calls = room.data() + room.size() - cells;
  caller.stripHasCells = true;
  caller.strip = reinterpret_cast<Strip *>(cells);
  cells->strip = reinterpret_cast<Strip *>(&caller); // This is Strip::path.
  cells->calleesStrip = caller.strip;
  leadToNewStrip(caller);
  for (LivePath *callee : callees) {
    claim(cells[callee->key], *callee);
    if (callee->isCountedOnly)
      cells[callee->key].strip = caller.strip;
  }
}

CallCell *CellTable::findRoom(std::span<LivePath *const> callees) {
  constexpr std::size_t longestSearchKept = 64;
  const Key lastKey = std::ranges::max(callees, {}, &LivePath::key)->key;
  for (std::size_t start = 0;; ++start) {
    if (start + lastKey >= room.size()) {
      room = cellBlocks.take(lastKey + nextBlockSize(cellsTaken));
      cellsTaken += room.size();
      start = 0;
    }
    CallCell *cells = &room[start];
    const auto fits = [&](const LivePath *callee) { return isFree(cells[callee->key]); };
    if (isFree(*cells) && std::ranges::all_of(callees, fits)) {
      room = room.subspan(start - std::min(start, longestSearchKept));
      return cells;
    }
  }
}

void timeAgain(LivePath &path) {
  path.isCountedOnly = false;
  for (CallCell *cell = path.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->strip = nullptr;
}

std::uint64_t callsOf(const LivePath &path) {
  std::uint64_t calls = path.calls;
  for (const CallCell *cell = path.cells; cell != nullptr; cell = cell->nextToSameCallee)
    calls += cell->calls;
  return calls;
}

void clearCalls(LivePath &path) {
  path.calls = 0;
  for (CallCell *cell = path.cells; cell != nullptr; cell = cell->nextToSameCallee)
    cell->calls = 0;
}

} // namespace tickwood::runtime
