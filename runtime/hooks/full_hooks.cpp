#include "runtime/hooks/full_hooks.h"

#include "runtime/hooks/frames.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/sampling/adaptive_timing.h"
#include "runtime/sampling/laps.h"
#include "runtime/state/observer.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"

namespace tickwood::runtime {
namespace {

/// In the token of a call that a thread makes after its destructors, which must return its record.
constexpr Token releasesRecordBit = 2;

void attachRecord() {
  inProcess([](Process &state) {
    // A signal handler may just have done it.
    if (tickwood_thread.record() != nullptr)
      return;
    const bool isNewThread = tickwood_thread.number == ThreadState::unnumbered;
    std::unique_lock lock(state.mutex);
    state.records.attach(state.options.maxPaths);
    lock.unlock();
    if (isNewThread && !guest.isEnding) {
      lendSignalStack();
      notify(&Observer::threadStarted);
    }
  });
  if (tickwood_thread.record() == nullptr)
    throw std::bad_alloc();
}

/// Null if the site is in another thread's tree, as when a fiber has moved behind the runtime's
/// back.
LivePath *resolve(ThreadRecord &record, Site &site) {
  Block &block = site.block();
  if (!record.tree.owns(block.context))
    return nullptr;
  if (std::exchange(block.mayBeStale, false))
    settleInScopes(record, *block.context, &block);
  LivePath &path = record.tree.pathOfCopy(block, block.copyAt(site));
  site.leadTo(path);
  return &path;
}

void settleCursor(ThreadRecord &record) {
  ThreadPosition &position = tickwood_thread.position;
  Strip *cursor = position.cursor;
  LivePath *path = pathAt(cursor);
  if (!record.tree.owns(path))
    position.cursor = record.tree.pathLike(path).strip;
  else if (RetiredStrip::formerPathOf(*cursor) != nullptr)
    settleInScopes(record, *path);
  else if (cursor->path == nullptr)
    position.cursor = resolve(record, *reinterpret_cast<Site *>(cursor))->strip;
}

void endLapIfDue() {
  if (clock::now() < tickwood_thread.lapDue)
    return;
  const RuntimeScope scope;
  endLap();
}

/// Returns whether the call is to be timed.
bool prepareEntry(ThreadRecord &record, LivePath &path, std::uintptr_t stack) {
  if (path.untilReview > 1)
    --path.untilReview;
  else if (review(record, path))
    tracing::noteCountedOnly(record, *path.routine);
  TimedFrame &top = *tickwood_thread.position.top;
  if (top.inner == nullptr && !path.isCountedOnly) {
    record.ensureFrameInside(top);
    top.inner->firstStack = stack;
  }
  endLapIfDue();
  return !path.isCountedOnly;
}

void closeFrame(const TimedFrame &frame) {
  ThreadPosition &position = tickwood_thread.position;
  Strip *cursor = position.cursor;
  const bool isCopy = frame.site != nullptr;
  Block *block = frame.runningBlock();
  if (closeFramesInside(position, *frame.outer))
    if (LivePath *path = pathAt(isCopy ? cursor : position.cursor.get()))
      settleInScopes(*frame.record, *path, block);
}

} // namespace

ThreadRecord &currentRecord() {
  if (tickwood_thread.record() == nullptr)
    attachRecord();
  ThreadRecord &record = *tickwood_thread.record();
  if (tickwood_thread.position.cursor->path == nullptr)
    settleCursor(record);
  return record;
}

LivePath *currentPath() {
  if (tickwood_thread.record() == nullptr || guest.isInRuntime)
    return nullptr;
  currentRecord();
  return &tickwood_thread.position.path();
}

Token fullEnter(abi::Descriptor &descriptor, std::uintptr_t code, std::uintptr_t stack) {
  ThreadPosition &position = tickwood_thread.position;
  const bool releasesRecord = guest.isEnding && tickwood_thread.record() == nullptr;
  ThreadRecord &record = currentRecord();
  settleCursor(record);
  LivePath &caller = position.path();
  LivePath *path = caller.findCallee(std::atomic_ref(descriptor.key));
  if (path == nullptr) {
    std::unique_lock lock(process().mutex);
    const Routine &routine = process().functions.bodyOf(descriptor, code);
    lock.unlock();
    path = &record.tree.callee(caller, routine);
  }

  if (!prepareEntry(record, *path, stack) && !releasesRecord) {
    record.tree.countInline(caller, *path);
    return position.count(*path);
  }
  record.ensureFrameInside(*position.top);
  tracing::Buffer *events = tracing::bufferForCall(record);
  return position.open(*path, clock::now(), events) | (releasesRecord ? releasesRecordBit : 0);
}

void fullExit(Token token) {
  ThreadPosition &position = tickwood_thread.position;
  if ((token & abi::timedBit) == 0) {
    // An exception has left the copies in a counted-only body open.
    LivePath *path = pathAt(position.cursor);
    while (path != nullptr && position.top->site != nullptr &&
           &position.top->path->host() == &path->host())
      closeFramesInside(position, *position.top->outer);
    position.cursor = reinterpret_cast<Strip *>(token);
    return;
  }
  if ((token & releasesRecordBit) != 0) {
    const RuntimeScope scope;
    const std::lock_guard lock(process().mutex);
    retire(RecordPool::vacate());
    return;
  }
  endLapIfDue();
  const auto &frame = *reinterpret_cast<TimedFrame *>(token - abi::timedBit);
  if (frame.record == tickwood_thread.record() && frame.depth <= position.top->depth) {
    closeFrame(frame);
    return;
  }
  Process::hasMissedFiberSwitch = true;
  position.cursor = currentRecord().tree.pathLike(pathAt(frame.caller)).strip;
}

void fullEnterCopy(Site &site, std::uintptr_t stack) {
  ThreadRecord *record = tickwood_thread.record();
  LivePath *path = record != nullptr ? resolve(*record, site) : nullptr;
  if (path == nullptr || !prepareEntry(*record, *path, stack))
    return;
  tracing::Buffer *events = tracing::bufferForCall(*record);
  tickwood_thread.position.openCopy(site, *path, clock::now(), events);
}

void fullLeaveCopy(Site &site) {
  endLapIfDue();
  const TimedFrame *frame = tickwood_thread.position.top;
  while (frame != nullptr && frame->site != &site)
    frame = frame->outer;
  if (frame != nullptr)
    closeFrame(*frame);
}

} // namespace tickwood::runtime
