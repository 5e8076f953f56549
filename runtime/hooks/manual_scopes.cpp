#include "runtime/hooks/manual_scopes.h"

#include "runtime/hooks/frames.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// Scopes can move the cursor to another path than the one whose block the body has in a register.
Block *runningBlockAt(LivePath &path) {
  const TimedFrame &top = *tickwood_thread.position.top;
  LivePath &host = path.host();
  return top.runningBlock() != nullptr && &top.path->host() == &host ? top.runningBlock()
                                                                     : host.block;
}

/// A counted-only call returns by storing its caller's strip, which a scope may make wrong. So the
/// calls around a scope stay timed, and the strips and sites that the caller of any open one could
/// store now lead to the full hook.
void takeOverReturns(ThreadRecord &record) {
  for (LivePath *path = &tickwood_thread.position.path();
       !path->staysTimed && path->parent != nullptr; path = path->parent) {
    path->staysTimed = true;
    if (!path->wasCountedOnly)
      continue;
    const RuntimeScope scope;
    timeAgain(*path);
    if (path->is(Routine::Copy))
      continue;
    record.tree.retireStrip(*path->parent);
    if (Block *block = path->parent->host().block) {
      record.tree.rebase(*block, *block->context);
      block->mayBeStale = true;
    }
  }
}

void openOverlay(ThreadRecord &record, LivePath &path, Block *block, Ticks now) {
  ThreadPosition &position = tickwood_thread.position;
  record.ensureFrameInside(*position.top);
  position.openFrame(path, now, [&](TimedFrame &frame) {
    frame.isOverlay = true;
    frame.block = block;
    frame.earlierContext = block != nullptr ? block->context : nullptr;
    position.cursor = path.strip;
  });
  if (block != nullptr)
    record.tree.rebase(*block, path);
}

/// Keeps the scopes on the path that match the open ones in order, which `next` runs through.
LivePath &withoutEndedScopes(ThreadRecord &record, LivePath &path, std::size_t &next) {
  if (path.parent == nullptr)
    return path;
  LivePath &caller = withoutEndedScopes(record, *path.parent, next);
  if (path.is(Routine::Scope)) {
    while (next < record.scopes.size() && record.scopes[next].path == nullptr)
      ++next;
    if (next == record.scopes.size() || record.scopes[next].routine != path.routine)
      return caller;
    ++next;
  }
  return &caller == path.parent ? path : record.tree.callee(caller, *path.routine);
}

} // namespace

void beginScope(ThreadRecord &record, const Routine &scope) {
  if (scope.isOff) {
    push(record.scopes, {.routine = &scope});
    return;
  }
  ThreadPosition &position = tickwood_thread.position;
  takeOverReturns(record);
  LivePath &path = record.tree.callee(position.path(), scope);
  path.calls += 1;
  const Ticks now = clock::now();
  tracing::noteScope(record, scope, /*begins=*/true, now);
  openOverlay(record, path, runningBlockAt(position.path()), now);
  push(record.scopes, {.routine = &scope, .path = &path, .start = now, .overlay = position.top});
}

void endScope(ThreadRecord &record, std::size_t index) {
  const OpenScope ended = record.scopes[index];
  const bool isInnermost = index + 1 == record.scopes.size();
  record.scopes.erase(record.scopes.begin() + index);
  if (ended.path == nullptr)
    return;
  ThreadPosition &position = tickwood_thread.position;
  const Ticks now = clock::now();
  const Ticks duration = elapsed(ended.start, now);
  ended.path->timed.add(duration, duration);
  tracing::noteScope(record, *ended.routine, /*begins=*/false, now);
  if (isInnermost && position.top == ended.overlay && &position.path() == ended.path) {
    closeOverlay(position, now);
    return;
  }
  takeOverReturns(record);
  settleInScopes(record, position.path());
}

void settleInScopes(ThreadRecord &record, LivePath &path, Block *block) {
  ThreadPosition &position = tickwood_thread.position;
  if (block == nullptr)
    block = runningBlockAt(path);
  std::size_t next = 0;
  LivePath *place = &withoutEndedScopes(record, path, next);
  for (; next < record.scopes.size(); ++next)
    if (record.scopes[next].path != nullptr)
      place = &record.tree.callee(*place, *record.scopes[next].routine);

  for (OpenScope &scope : record.scopes)
    scope.overlay = nullptr;
  const Ticks now = clock::now();
  while (position.top->isOverlay)
    closeOverlay(position, now);
  // The copies at the end of the path are only where the last call was made.
  LivePath *context = place;
  while (context->is(Routine::Copy))
    context = context->parent;
  const bool isAsEntered =
      block != nullptr ? block->context == context : context == position.top->path;
  if (!isAsEntered && context->parent != nullptr)
    openOverlay(record, *context, block, now);
  else if (block != nullptr)
    record.tree.rebase(*block, *context);
  position.cursor = place->strip;
}

} // namespace tickwood::runtime
