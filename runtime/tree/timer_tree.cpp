#include "runtime/tree/timer_tree.h"

#include <algorithm>
#include <mutex>
#include <span>

namespace tickwood::runtime {

constinit const Routine rootRoutine;
constinit const Routine pastCapRoutine{
    .key = noKey - 1, .function = pastCapFunction, .kind = Routine::Placeholder};
constinit LivePath vacant;
constinit LivePath *noCallees[1] = {&vacant};

namespace {

/// Cycles may have this many paths, and one for each of their edges, before paths are merged.
constexpr std::uint64_t sparePathsInCycles = 1024;

constinit std::atomic<std::uint64_t> pathsInProcess = 0;

/// Returns whether there was room.
bool insert(std::span<LivePath *> slots, LivePath *path) {
  for (std::uint32_t step = 0; step < LivePath::longestProbe; ++step)
    if (LivePath *&slot = slots[(path->key + step) & (slots.size() - 1)]; slot == &vacant) {
      slot = path;
      return true;
    }
  return false;
}

/// If the call closes a cycle, marks the routines in it.
bool isRecursion(const LivePath &caller, const Routine &routine) {
  const LivePath *earlier = &caller;
  while (earlier != nullptr && earlier->routine != &routine)
    earlier = earlier->parent;
  for (const LivePath *path = &caller; earlier != nullptr && path != earlier->parent;
       path = path->parent)
    path->routine->isInCycle = true;
  return earlier != nullptr;
}

/// Merging across a stage would move time to another.
bool isPlainBody(const Routine &routine) {
  return routine.kind == Routine::Body && !routine.isLandmark;
}

bool mayMerge(const Routine &routine) { return routine.isInCycle && isPlainBody(routine); }

/// The nearest path that does not satisfy `isInside`, leaving aside the copies in those that do.
const LivePath *anchorOf(const LivePath *path, auto isInside) {
  for (const LivePath *at = path; at->is(Routine::Copy) || isInside(*at); at = at->parent)
    if (!at->is(Routine::Copy))
      path = at->parent;
  return path;
}

/// For CopyPlacer.
struct GrowingPaths {
  using Handle = LivePath *;
  TimerTree &tree;

  static Handle handleOf(LivePath &path) { return &path; }
  Handle callee(Handle caller, const Routine &routine) const {
    return &tree.callee(*caller, routine);
  }
};

std::uint64_t hashOfCaller(const LivePath *path) {
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  std::uint64_t hash = path->key;
  for (; path->is(Routine::Copy); path = path->parent)
    hash = (hash * goldenRatio) + path->parent->key;
  return hash;
}

} // namespace

TimerTree::TimerTree(std::uint64_t maxPaths) : maxPaths(maxPaths) {
  cellTable.equip(pathList.emplace_back());
}

LivePath &TimerTree::addCallee(LivePath &caller, const Routine &routine) {
  const RuntimeScope scope;
  // A signal handler may just have done it.
  if (LivePath *known = caller.findCallee(routine.key))
    return *known;
  const std::lock_guard lock(mutex);
  // A path has a bounded number of these, and they never recur.
  const bool isPartOfCaller =
      routine.kind == Routine::Copy || (routine.isWait && routine.function == unnamedFunction);
  LivePath &path = isPartOfCaller ? add(caller, routine) : place(caller, routine);
  link(caller, path);
  return path;
}

LivePath &TimerTree::pathLike(const LivePath *other) {
  if (other == nullptr || other->parent == nullptr)
    return root();
  return callee(pathLike(other->parent), *other->routine);
}

LivePath &TimerTree::pathOfCopy(const Block &block, std::uint32_t copy) {
  GrowingPaths paths{*this};
  return *CopyPlacer(paths, *block.layout, copy).below(*block.context);
}

void TimerTree::rebase(Block &block, LivePath &context) {
  for (const auto &[counter, copy, quantity, weight] : block.layout->terms) {
    const std::uint64_t amount =
        counter != abi::Term::bodyCalls ? block.counter(counter) * weight : 0;
    if (amount != 0 && quantity == abi::Quantity::Calls)
      pathOfCopy(block, copy).calls += amount;
    else if (amount != 0)
      count(pathOfCopy(block, copy), counterOf(quantity), amount);
  }
  for (std::uint32_t counter = 0; counter < block.layout->counterCount; ++counter)
    block.counter(counter) = 0;
  block.context = &context;
  for (Site &site : std::span(block.sites, block.siteCount)) {
    site.leadNowhere();
    site.isCountedOnly = false;
  }
}

void TimerTree::count(LivePath &path, Counter counter, std::uint64_t amount) {
  if (path.counters == nullptr) {
    const RuntimeScope scope;
    const std::lock_guard lock(mutex);
    if (path.counters == nullptr)
      path.counters = &allocate<PathCounters>();
  }
  path.count(counter, amount);
}

LivePath &TimerTree::place(LivePath &caller, const Routine &routine) {
  const std::uint64_t from = hashOfCaller(&caller);
  const LivePath *anchor = anchorOf(&caller, [](const LivePath &path) { return path.isRecursive; });
  const Edge edge{anchor, from, routine.key};
  if (const auto known = sharedPaths.find(edge); known != sharedPaths.end())
    return *known->second;
  if (anchor->routine == &pastCapRoutine || pathsInProcess >= maxPaths || isShortOfMemory())
    return placePastCap(caller, routine);

  const auto newPath = [&]() -> LivePath & {
    return isRecursion(caller, routine) ? shared(edge, caller, routine) : add(caller, routine);
  };
  const LivePath *entry =
      anchorOf(&caller, [](const LivePath &path) { return mayMerge(*path.routine); });
  if (entry == &caller || !isPlainBody(routine))
    return newPath();
  LivePath *&first = firstInCycle[{entry, from, routine.key}];
  if (first != nullptr && pathsInCycles > sparePathsInCycles + firstInCycle.size()) {
    mergesCycles = first->isRecursive = true;
    return *first;
  }
  ++pathsInCycles;
  LivePath &path = newPath();
  first = first != nullptr ? first : &path;
  return path;
}

/// One row below the outermost function, with a flat list of functions, keeps counts and self
/// times exact and stays on the fast path.
LivePath &TimerTree::placePastCap(LivePath &caller, const Routine &routine) {
  LivePath *outermost = &caller;
  while (outermost->parent != nullptr && outermost->parent->parent != nullptr)
    outermost = outermost->parent;
  if (outermost->routine == &pastCapRoutine)
    outermost = outermost->parent;
  LivePath &holder = shared({outermost, noKey, pastCapRoutine.key}, *outermost, pastCapRoutine);
  holder.isRecursive = false;
  return shared({&holder, noKey, routine.key}, holder, routine);
}

LivePath &TimerTree::shared(const Edge &edge, LivePath &parent, const Routine &routine) {
  if (const auto known = sharedPaths.find(edge); known != sharedPaths.end())
    return *known->second;
  LivePath &path = add(parent, routine);
  path.isRecursive = true;
  return *(sharedPaths[edge] = &path);
}

LivePath &TimerTree::add(LivePath &parent, const Routine &routine) {
  ++pathsInProcess;
  LivePath &path = pathList.emplace_back();
  path.key = routine.key;
  path.routine = &routine;
  path.parent = &parent;
  path.index = pathList.size() - 1;
  cellTable.equip(path);
  return path;
}

// The old table stays, for a search that a signal handler has interrupted.
void TimerTree::link(LivePath &caller, LivePath &callee) {
  const std::span<LivePath *> old(caller.slots, caller.mask + 1);
  if (caller.slots != noCallees && insert(old, &callee))
    return;
  for (std::size_t count = 2 * old.size();; count *= 2) {
    const std::span<LivePath *> slots(
        std::pmr::polymorphic_allocator<LivePath *>(&memory).allocate(count), count);
    std::ranges::fill(slots, &vacant);
    const auto fits = [&](LivePath *path) { return path == &vacant || insert(slots, path); };
    if (std::ranges::all_of(old, fits) && fits(&callee)) {
      caller.slots = slots.data();
      caller.mask = count - 1;
      return;
    }
  }
}

void TimerTree::countInline(LivePath &caller, LivePath &callee) {
  const std::lock_guard lock(mutex);
  cellTable.open(caller, callee);
}

void TimerTree::retireStrip(LivePath &path) {
  const std::lock_guard lock(mutex);
  cellTable.retireStrip(path);
}

} // namespace tickwood::runtime
