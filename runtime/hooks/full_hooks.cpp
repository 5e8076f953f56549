// The hooks' rare cases: a new thread, function or path, a review, and frames left by a jump.

#include "runtime/hooks/full_hooks.h"

#include "runtime/hooks/manual_scopes.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/sampling/adaptive_timing.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// In the token of a call that a thread makes after its destructors, which must return its record.
constexpr Token releasesRecordBit = 2;

LivePath &findOrAddCallee(abi::Descriptor &descriptor) {
  ThreadState &thread = tickwood_thread;
  Key key = std::atomic_ref(descriptor.key);
  if (const LivePath *caller = thread.position.cursor->path; caller != nullptr)
    if (LivePath *known = caller->findCallee(key))
      return *known;

  const RuntimeScope scope;
  TimerTree &tree = currentRecord().tree;
  if (key == 0) {
    const std::lock_guard lock(process().mutex);
    key = process().functions.keyOf(descriptor);
  }
  // A fiber library that Tickwood does not know can leave the cursor in another thread's tree.
  if (!tree.owns(thread.position.cursor->path))
    thread.position.cursor = tree.root().strip;
  return tree.callee(thread.position.path(), key);
}

void settleCursor(ThreadRecord &record) {
  const Strip *strip = tickwood_thread.position.cursor;
  const auto retired = record.retiredStrips.find(strip);
  LivePath *path = retired != record.retiredStrips.end() ? retired->second : strip->path;
  settleInScopes(record, path != nullptr ? *path : record.tree.root());
}

bool isAtRoot(const ThreadPosition &position) {
  return position.cursor->path == nullptr || position.path().parent == nullptr;
}

/// Returns whether the thread now runs on `target`.
bool switchFiber(ThreadRecord &target) {
  withProcess([&](Process &state) {
    if (target.parkedSince == 0)
      return;
    if (isAtRoot(tickwood_thread.position))
      state.records.release();
    else
      state.records.park(nullptr);
    state.records.unpark(target);
  });
  return tickwood_thread.record() == &target;
}

} // namespace

ThreadRecord &currentRecord() {
  if (tickwood_thread.record() == nullptr)
    withProcess([](Process &state) {
      // A signal handler may just have done it.
      if (tickwood_thread.record() == nullptr)
        state.records.attach();
    });
  ThreadRecord &record = *tickwood_thread.record();
  if (tickwood_thread.position.cursor->path == nullptr)
    settleCursor(record);
  return record;
}

extern "C" {

Token tickwood_full_enter(abi::Descriptor &descriptor) {
  ThreadState &thread = tickwood_thread;
  ThreadPosition &position = thread.position;
  if (thread.isInRuntime)
    return reinterpret_cast<Token>(position.cursor.get());
  const bool releasesRecord = thread.isEnding && thread.record() == nullptr;
  if (thread.record() == nullptr)
    position.cursor = nowhere;

  LivePath &path = findOrAddCallee(descriptor);
  ThreadRecord &record = *thread.record();
  if (path.untilReview <= 1)
    review(record, position.path(), path);
  if (path.isCountedOnly && !releasesRecord)
    return position.count(path);
  record.ensureFrameInside(*position.top);
  return position.open(path, clock::now, tracing::bufferForCall(record)) |
         (releasesRecord ? releasesRecordBit : 0);
}

Token tickwood_full_exit(Token token) {
  ThreadPosition &position = tickwood_thread.position;
  if ((token & abi::timedBit) == 0) {
    position.cursor = reinterpret_cast<Strip *>(token);
  } else if ((token & releasesRecordBit) != 0) {
    withProcess([](Process &state) { state.records.release(); });
  } else if (const auto &frame = *reinterpret_cast<TimedFrame *>(token - abi::timedBit);
             frame.record == tickwood_thread.record()) {
    if (closeFramesInside(position, *frame.outer))
      settleCursor(*frame.record);
  }
  return token;
}

[[gnu::visibility("default")]] void tickwood_return_to(Strip *cursor, TimedFrame *top) {
  ThreadPosition &position = tickwood_thread.position;
  if (ThreadRecord *current = tickwood_thread.record(); top->record == nullptr) {
    // The position was saved before the thread's first call.
    if (current == nullptr)
      return;
    cursor = current->tree.root().strip;
    top = &current->base;
  } else if (top->record != current && !switchFiber(*top->record)) {
    return;
  }
  const bool sawOverlay = closeFramesInside(position, *top);
  position.cursor = cursor;
  tracing::recoverFromJump(*top->record, position, /*leftHook=*/false);
  if (sawOverlay || top->isOverlay)
    settleCursor(*top->record);
}

[[gnu::visibility("default")]] void tickwood_leave_fiber(const void *context) {
  withProcess([&](Process &state) { state.records.park(context); });
}

} // extern "C"
} // namespace tickwood::runtime
