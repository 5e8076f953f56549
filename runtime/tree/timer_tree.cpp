#include "runtime/tree/timer_tree.h"

#include "runtime/state/function_registry.h"
#include "runtime/state/options.h"

#include <algorithm>
#include <mutex>
#include <span>

namespace tickwood::runtime {

constinit LivePath vacant;
constinit LivePath *noCallees[1] = {&vacant};

namespace {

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

bool isOnPath(const LivePath *path, Key key) {
  while (path != nullptr && path->key != key)
    path = path->parent;
  return path != nullptr;
}

} // namespace

TimerTree::TimerTree() { cellTable.giveStrip(pathList.emplace_back()); }

LivePath &TimerTree::callee(LivePath &caller, Key key) {
  if (LivePath *known = caller.findCallee(key))
    return *known;
  const std::lock_guard lock(mutex);
  LivePath &path = place(caller, key);
  link(caller, path);
  return path;
}

LivePath &TimerTree::place(LivePath &caller, Key key) {
  LivePath *anchor = &caller;
  while (anchor->isRecursive)
    anchor = anchor->parent;
  const Edge edge{anchor, caller.key, key};
  if ((anchor->key == pastCapKey || pathsInProcess >= options().maxPaths) &&
      !sharedPaths.contains(edge))
    return placePastCap(caller, key);
  return isOnPath(&caller, key) ? shared(edge, caller) : add(caller, key);
}

/// One strip below the outermost function, with a flat list of functions, keeps counts and self
/// times exact and stays on the fast path.
LivePath &TimerTree::placePastCap(LivePath &caller, Key key) {
  LivePath *outermost = &caller;
  while (outermost->parent != nullptr && outermost->parent->parent != nullptr)
    outermost = outermost->parent;
  if (outermost->key == pastCapKey)
    outermost = outermost->parent;
  LivePath &strip = shared({outermost, noKey, pastCapKey}, *outermost);
  strip.isRecursive = false;
  return shared({&strip, noKey, key}, strip);
}

LivePath &TimerTree::shared(const Edge &edge, LivePath &parent) {
  LivePath *&path = sharedPaths[edge];
  if (path == nullptr) {
    path = &add(parent, std::get<2>(edge));
    path->isRecursive = true;
  }
  return *path;
}

LivePath &TimerTree::add(LivePath &parent, Key key) {
  ++pathsInProcess;
  LivePath &path = pathList.emplace_back();
  path.key = key;
  path.parent = &parent;
  cellTable.giveStrip(path);
  path.index = pathList.size() - 1;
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

} // namespace tickwood::runtime
