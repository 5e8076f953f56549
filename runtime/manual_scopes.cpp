#include "runtime/manual_scopes.h"

#include "runtime/borrowed_paths.h"
#include "runtime/function_registry.h"
#include "runtime/runtime_scope.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

Node &scopeBelow(Track &track, Node &caller, Key key) {
  Node &node = calleeOf(track.tree, caller, key);
  node.isManual = true;
  return node;
}

/// A counted-only call returns by storing its caller's row, which a scope may make wrong. So the
/// calls around a scope stay timed, and the rows that any open one could store now lead to the full
/// hook.
void takeOverReturns(Track &track) {
  for (Node *node = &tickwood_thread.position.node(); !node->staysTimed && node->parent != nullptr;
       node = node->parent) {
    node->staysTimed = true;
    if (!node->wasCountedOnly)
      continue;
    const RuntimeScope scope;
    const std::lock_guard lock(track.tree.mutex);
    timeAgain(*node);
    track.retiredRows[node->parent->row] = node->parent;
    track.tree.retireRow(*node->parent);
  }
}

void openOverlay(Track &track, Node &node, Ticks now) {
  Position &position = tickwood_thread.position;
  track.ensureFrameInside(*position.top);
  position.openFrame(node, [&] { return now; }).isOverlay = true;
}

/// Keeps the scopes on the path that match the open ones in order, which `next` runs through.
Node &withoutEndedScopes(Track &track, Node &node, std::size_t &next) {
  if (node.parent == nullptr)
    return node;
  Node &caller = withoutEndedScopes(track, *node.parent, next);
  if (!node.isManual)
    return &caller == node.parent ? node : calleeOf(track.tree, caller, node.key);
  while (next < track.scopes.size() && track.scopes[next].key == offKey)
    ++next;
  if (next == track.scopes.size() || track.scopes[next].key != node.key)
    return caller;
  ++next;
  return scopeBelow(track, caller, node.key);
}

} // namespace

void beginScope(Track &track, const abi::Descriptor &descriptor, Key key) {
  if (track.scopes.size() == track.scopes.capacity()) {
    const RuntimeScope scope;
    track.scopes.reserve((2 * track.scopes.size()) + 8);
  }
  if (key == offKey) {
    track.scopes.push_back({.descriptor = &descriptor, .key = key});
    return;
  }
  Position &position = tickwood_thread.position;
  takeOverReturns(track);
  Node &node = scopeBelow(track, position.node(), key);
  node.calls += 1;
  const Ticks now = clock::now();
  timeline::noteScope(track, key, /*begins=*/true, now);
  openOverlay(track, node, now);
  track.scopes.push_back({.descriptor = &descriptor,
                          .key = key,
                          .node = &node,
                          .start = now,
                          .overlay = position.top});
}

void endScope(Track &track, std::size_t index) {
  const OpenScope ended = track.scopes[index];
  const bool isInnermost = index + 1 == track.scopes.size();
  track.scopes.erase(track.scopes.begin() + index);
  if (ended.key == offKey)
    return;
  Position &position = tickwood_thread.position;
  const Ticks now = clock::now();
  const Ticks duration = elapsed(ended.start, now);
  ended.node->timed.add(duration, duration);
  timeline::noteScope(track, ended.key, /*begins=*/false, now);
  if (isInnermost && position.top == ended.overlay && &position.node() == ended.node) {
    position.closeOverlay(now);
    return;
  }
  takeOverReturns(track);
  settleInScopes(track, position.node());
}

void settleInScopes(Track &track, Node &node) {
  Position &position = tickwood_thread.position;
  std::size_t next = 0;
  Node *place = &withoutEndedScopes(track, node, next);
  for (; next < track.scopes.size(); ++next)
    if (track.scopes[next].key != offKey)
      place = &scopeBelow(track, *place, track.scopes[next].key);

  for (OpenScope &scope : track.scopes)
    scope.overlay = nullptr;
  const Ticks now = clock::now();
  while (position.top->isOverlay)
    position.closeOverlay(now);
  if (place != position.top->node && place->parent != nullptr)
    openOverlay(track, *place, now);
  position.cursor = place->row;
}

} // namespace tickwood::runtime
