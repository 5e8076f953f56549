#include "runtime/state/record_pool.h"

#include "runtime/lifetime/fatal_signals.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/sampling/background_thread.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

void atThreadEnd(void * /*value*/) {
  const RuntimeScope scope;
  const std::lock_guard lock(process().mutex);
  tickwood_thread.isEnding = true;
  process().records.release();
  takeBackSignalStack();
  if (process().records.watched().empty())
    setBackgroundThreadNeeded(false);
}

/// Moves the open frames forward in time, over the pause.
void restartClock(ThreadRecord &record) {
  const Ticks pause = elapsed(record.parkedSince, clock::now());
  for (TimedFrame *frame = record.parked.top; frame != nullptr; frame = frame->outer)
    frame->start += pause;
  record.parkedSince = 0;
}

} // namespace

RecordPool::RecordPool() { pthread_key_create(&threadEndKey, atThreadEnd); }

void RecordPool::attach() {
  ThreadState &thread = tickwood_thread;
  if (thread.number == ThreadState::unnumbered) {
    thread.number = std::min<std::uint64_t>(threadCount++, mergedThreads);
    lendSignalStack();
    setBackgroundThreadNeeded(true);
  }
  std::vector<ThreadRecord *> &idle = idleByThread[thread.number];
  if (idle.empty())
    idle.push_back(records.emplace_back(new ThreadRecord(thread.number)));
  occupy(*idle.back());
  idle.pop_back();
}

void RecordPool::occupy(ThreadRecord &record) {
  ThreadState &thread = tickwood_thread;
  thread.position = record.parked;
  thread.events = tracing::tickwood_traces_calls ? record.events : nullptr;
  if (thread.isEnding)
    return;
  pthread_setspecific(threadEndKey, this);
  record.watched = &thread.position;
  watchedRecords.insert(&record);
}

ThreadRecord &RecordPool::vacate() {
  ThreadRecord &record = *tickwood_thread.record();
  record.parked = tickwood_thread.position;
  record.watched = nullptr;
  watchedRecords.erase(&record);
  tickwood_thread.position = ThreadState().position;
  return record;
}

void RecordPool::recycle(ThreadRecord &record) {
  closeFramesInside(record.parked, record.base);
  record.parked.cursor = record.tree.root().strip;
  record.scopes.clear();
  tracing::noteEnd(record);
  idleByThread[record.threadNumber].push_back(&record);
}

void RecordPool::release() {
  if (tickwood_thread.record() != nullptr)
    recycle(vacate());
}

void RecordPool::park(const void *context) {
  if (tickwood_thread.record() == nullptr)
    return;
  ThreadRecord &record = vacate();
  record.parkedSince = clock::now();
  record.parkedIn = context;
  if (context == nullptr)
    return;
  // Fibers often end by switching away for good. One whose context is overwritten has ended.
  if (ThreadRecord *abandoned = std::exchange(parkedByContext[context], &record)) {
    restartClock(*abandoned);
    recycle(*abandoned);
  }
}

void RecordPool::unpark(ThreadRecord &record) {
  parkedByContext.erase(record.parkedIn);
  restartClock(record);
  occupy(record);
}

void RecordPool::keepOnlyThisThread() {
  ThreadRecord *own = tickwood_thread.record();
  const auto isForeign = [&](const ThreadRecord *record) {
    return record != own && record->parkedSince == 0;
  };
  std::erase_if(records, isForeign);
  std::erase_if(watchedRecords, isForeign);
  idleByThread.clear();
  for (ThreadRecord *record : records)
    record->clear(record == own ? tickwood_thread.position : record->parked);
  threadCount = own != nullptr ? own->threadNumber + 1 : 0;
}

} // namespace tickwood::runtime
