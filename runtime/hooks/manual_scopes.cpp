#include "runtime/hooks/manual_scopes.h"

#include "runtime/hooks/borrowed_paths.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/state/function_registry.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

LivePath &scopeBelow(ThreadRecord &record, LivePath &caller, Key key) {
  LivePath &path = calleeOf(record.tree, caller, key);
  path.isManual = true;
  return path;
}

/// A counted-only call returns by storing its caller's strip, which a scope may make wrong. So the
/// calls around a scope stay timed, and the strips that any open one could store now lead to the
/// full hook.
void takeOverReturns(ThreadRecord &record) {
  for (LivePath *path = &tickwood_thread.position.path();
       !path->staysTimed && path->parent != nullptr; path = path->parent) {
    path->staysTimed = true;
    if (!path->wasCountedOnly)
      continue;
    const RuntimeScope scope;
    const std::lock_guard lock(record.tree.mutex);
    timeAgain(*path);
    record.retiredStrips[path->parent->strip] = path->parent;
    record.tree.retireStrip(*path->parent);
  }
}

void openOverlay(ThreadRecord &record, LivePath &path, Ticks now) {
  ThreadPosition &position = tickwood_thread.position;
  record.ensureFrameInside(*position.top);
  position.openFrame(path, [&] { return now; }).isOverlay = true;
}

/// Keeps the scopes on the path that match the open ones in order, which `next` runs through.
LivePath &withoutEndedScopes(ThreadRecord &record, LivePath &path, std::size_t &next) {
  if (path.parent == nullptr)
    return path;
  LivePath &caller = withoutEndedScopes(record, *path.parent, next);
  if (!path.isManual)
    return &caller == path.parent ? path : calleeOf(record.tree, caller, path.key);
  while (next < record.scopes.size() && record.scopes[next].key == offKey)
    ++next;
  if (next == record.scopes.size() || record.scopes[next].key != path.key)
    return caller;
  ++next;
  return scopeBelow(record, caller, path.key);
}

} // namespace

void beginScope(ThreadRecord &record, const abi::Descriptor &descriptor, Key key) {
  if (record.scopes.size() == record.scopes.capacity()) {
    const RuntimeScope scope;
    record.scopes.reserve((2 * record.scopes.size()) + 8);
  }
  if (key == offKey) {
    record.scopes.push_back({.descriptor = &descriptor, .key = key});
    return;
  }
  ThreadPosition &position = tickwood_thread.position;
  takeOverReturns(record);
  LivePath &path = scopeBelow(record, position.path(), key);
  path.calls += 1;
  const Ticks now = clock::now();
  tracing::noteScope(record, key, /*begins=*/true, now);
  openOverlay(record, path, now);
  record.scopes.push_back({.descriptor = &descriptor,
                           .key = key,
                           .path = &path,
                           .start = now,
                           .overlay = position.top});
}

void endScope(ThreadRecord &record, std::size_t index) {
  const OpenScope ended = record.scopes[index];
  const bool isInnermost = index + 1 == record.scopes.size();
  record.scopes.erase(record.scopes.begin() + index);
  if (ended.key == offKey)
    return;
  ThreadPosition &position = tickwood_thread.position;
  const Ticks now = clock::now();
  const Ticks duration = elapsed(ended.start, now);
  ended.path->timed.add(duration, duration);
  tracing::noteScope(record, ended.key, /*begins=*/false, now);
  if (isInnermost && position.top == ended.overlay && &position.path() == ended.path) {
    position.closeOverlay(now);
    return;
  }
  takeOverReturns(record);
  settleInScopes(record, position.path());
}

void settleInScopes(ThreadRecord &record, LivePath &path) {
  ThreadPosition &position = tickwood_thread.position;
  std::size_t next = 0;
  LivePath *place = &withoutEndedScopes(record, path, next);
  for (; next < record.scopes.size(); ++next)
    if (record.scopes[next].key != offKey)
      place = &scopeBelow(record, *place, record.scopes[next].key);

  for (OpenScope &scope : record.scopes)
    scope.overlay = nullptr;
  const Ticks now = clock::now();
  while (position.top->isOverlay)
    position.closeOverlay(now);
  if (place != position.top->path && place->parent != nullptr)
    openOverlay(record, *place, now);
  position.cursor = place->strip;
}

} // namespace tickwood::runtime
