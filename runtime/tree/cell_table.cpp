#include "runtime/tree/cell_table.h"

#include "runtime/os/pages.h"
#include "runtime/os/private_heap.h"

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

namespace tickwood::runtime {

static_assert(offsetof(CallCell, strip) == offsetof(abi::CallCell, strip) &&
              offsetof(CallCell, calls) == offsetof(abi::CallCell, calls) &&
              offsetof(CallCell, calleesStrip) == offsetof(abi::CallCell, calleesStrip) &&
              offsetof(CallCell, calleesBlock) == offsetof(abi::CallCell, calleesBlock));

constinit Nowhere nowhere{};

namespace {

/// How far past any cursor the inline code may read.
constexpr std::size_t reach = CellTable::keyLimit * sizeof(CallCell);

/// Bounds the memory that moving strips may waste, beyond one cell for each path.
constexpr std::size_t spareCells = 1 << 18;

/// Key 0 names no callee, so a strip with cells keeps this in the place of its first. To the search
/// for room it looks like a cell that is taken.
struct StripHeader {
  Strip strip;
  Strip *self;
  /// The cells from here on that belong to this thread.
  std::uint64_t length;
};

static_assert(sizeof(StripHeader) == sizeof(CallCell) &&
              offsetof(StripHeader, self) == offsetof(CallCell, calleesStrip));

/// Zeroed chunks for all threads, each followed by `reach` readable bytes.
template <typename Element> class Chunks {
public:
  std::span<Element> take(std::size_t count) {
    const std::size_t regionCount = std::max(count, 2 * reach / sizeof(Element));
    std::unique_lock lock(heapMutex);
    if (left.size() < count) {
      // An exception takes memory from the heap.
      lock.unlock();
      auto *region = static_cast<Element *>(takePages((regionCount * sizeof(Element)) + reach));
      lock.lock();
      left = {region, regionCount};
    }
    return std::exchange(left, left.subspan(count)).first(count);
  }

private:
  std::span<Element> left;
};

// Apart, so that no look for a cell can find something else that holds the cursor's value.
constinit Chunks<Strip> stripChunks;
constinit Chunks<CallCell> cellChunks;
constinit Chunks<std::uint64_t> blockChunks;

/// Chunks double, so that a thread with few paths takes little.
std::size_t nextChunkSize(std::size_t taken) {
  return std::clamp<std::size_t>(taken, 64, CellTable::keyLimit);
}

bool isFree(const CallCell &cell) { return cell.calleesStrip == nullptr; }

std::uint64_t lengthOfStrip(const LivePath &path) {
  return path.stripHasCells ? reinterpret_cast<const StripHeader *>(path.strip)->length : 0;
}

void moveTo(LivePath &path, Strip &strip) {
  strip.path = &path;
  if (path.block != nullptr)
    strip.blockDistance =
        reinterpret_cast<char *>(path.block->sites) - reinterpret_cast<char *>(&strip);
  const bool hasSite = path.site != nullptr && path.site->target() == path.strip;
  path.strip = &strip;
  if (hasSite)
    path.site->leadTo(path);
  forEachCellTo(path, [&](CallCell &cell) { cell.calleesStrip = &strip; });
}

} // namespace

void CellTable::equip(LivePath &path) {
  if (const BodyLayout &layout = path.routine->layout;
      layout.counterCount + layout.copyOfSite.size() > 0)
    giveBlock(path);
  moveTo(path, takeStrip());
}

Strip &CellTable::takeStrip() {
  if (spareStrips.empty())
    spareStrips = stripChunks.take(nextChunkSize(stripsTaken));
  ++stripsTaken;
  return std::exchange(spareStrips, spareStrips.subspan(1)).front();
}

std::uint64_t *CellTable::takeWords(std::size_t count) {
  if (spareWords.size() < count)
    spareWords = blockChunks.take(std::max(count, nextChunkSize(wordsTaken)));
  wordsTaken += count;
  return std::exchange(spareWords, spareWords.subspan(count)).data();
}

void CellTable::giveBlock(LivePath &path) {
  const BodyLayout &layout = path.routine->layout;
  const auto siteCount = static_cast<std::uint32_t>(layout.copyOfSite.size());
  const std::size_t words =
      layout.counterCount + (((siteCount * sizeof(Site)) + sizeof(Block)) / sizeof(std::uint64_t));
  auto *sites = reinterpret_cast<Site *>(takeWords(words) + layout.counterCount);
  path.block = new (sites + siteCount)
      Block{.context = &path, .layout = &layout, .sites = sites, .siteCount = siteCount};
  for (std::uint32_t site = 0; site < siteCount; ++site) {
    sites[site].sitesToBlock = siteCount - site;
    sites[site].leadNowhere();
  }
}

void CellTable::claim(CallCell &cell, LivePath &callee) {
  callee.cells = new (takeWords(sizeof(CellLink) / sizeof(std::uint64_t)))
      CellLink{.cell = &cell, .next = callee.cells};
  cell.calleesStrip = callee.strip;
  cell.calleesBlock = callee.block != nullptr ? callee.block->sites : nullptr;
}

void CellTable::open(LivePath &caller, LivePath &callee) {
  if (callee.key >= keyLimit)
    return;
  CallCell *cell = callee.key < lengthOfStrip(caller)
                       ? reinterpret_cast<CallCell *>(caller.strip) + callee.key
                       : nullptr;
  if (cell != nullptr && isFree(*cell))
    claim(*cell, callee);
  // The callee's own header would look like a cell that leads to it.
  if (cell != nullptr && cell->calleesStrip == callee.strip &&
      static_cast<void *>(cell) != callee.strip)
    cell->strip = caller.strip;
  else if (cellsLeftBehind < stripsTaken + spareCells && !isShortOfMemory())
    moveStrip(caller);
}

void CellTable::retireStrip(LivePath &path) {
  Strip &old = *path.strip;
  moveTo(path, takeStrip());
  path.stripHasCells = false;
  for (const LivePath *callee : std::span(path.slots, path.mask + 1))
    forEachCellTo(*callee, [&](CallCell &cell) {
      if (cell.strip == &old)
        cell.strip = nullptr;
    });
  old = {.blockDistance = reinterpret_cast<std::int64_t>(&path) + RetiredStrip::tag};
}

/// Takes cells for all known callees, timed or not, so that a strip seldom moves twice.
void CellTable::moveStrip(LivePath &caller) {
  std::vector<LivePath *> callees;
  std::ranges::copy_if(std::span(caller.slots, caller.mask + 1), std::back_inserter(callees),
                       [](const LivePath *callee) { return callee->key < keyLimit; });
  if (caller.stripHasCells)
    cellsLeftBehind += callees.size();

  CallCell *cells = findRoom(callees);
  auto &header = *reinterpret_cast<StripHeader *>(cells);
  header.self = &header.strip;
  header.length = room.data() + room.size() - cells;
  caller.stripHasCells = true;
  moveTo(caller, header.strip);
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
      room = cellChunks.take(lastKey + nextChunkSize(cellsTaken));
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
  if (path.site != nullptr)
    path.site->isCountedOnly = false;
  forEachCellTo(path, [](CallCell &cell) { cell.strip = nullptr; });
}

std::uint64_t callsOf(const LivePath &path) {
  std::uint64_t calls = path.calls;
  forEachCellTo(path, [&](const CallCell &cell) { calls += cell.calls; });
  return calls;
}

void clearCalls(LivePath &path) {
  path.calls = 0;
  forEachCellTo(path, [](CallCell &cell) { cell.calls = 0; });
  for (std::uint32_t counter = 0;
       path.block != nullptr && counter < path.block->layout->counterCount; ++counter)
    path.block->counter(counter) = 0;
}

} // namespace tickwood::runtime
