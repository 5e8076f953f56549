#include "runtime/state/record_pool.h"

#include "runtime/state/observer.h"

namespace tickwood::runtime {
namespace {

/// Moves the open frames forward in time, over the pause.
void restartClock(ThreadRecord &record) {
  const Ticks pause = elapsed(record.parkedSince, clock::now());
  for (TimedFrame *frame = record.parked.top; frame != nullptr; frame = frame->outer)
    frame->start += pause;
  record.parkedSince = 0;
}

} // namespace

void RecordPool::attach(std::uint64_t maxPaths) {
  ThreadState &thread = tickwood_thread;
  if (thread.number == ThreadState::unnumbered)
    thread.number = std::min<std::uint64_t>(threadCount++, mergedThreads);
  std::vector<ThreadRecord *> &idle = idleByThread[thread.number];
  if (idle.empty()) {
    idle.push_back(records.emplace_back(new ThreadRecord(thread.number, maxPaths)));
    notify(&Observer::recordCreated, *idle.back());
  }
  idle.back()->parked.stackLimit = ThreadPosition::unanchored;
  occupy(*idle.back());
  idle.pop_back();
}

void RecordPool::occupy(ThreadRecord &record) {
  ThreadState &thread = tickwood_thread;
  if (!guest.isEnding)
    record.watched = &thread.position;
  thread.position = record.parked;
  thread.events = tickwood_traces_calls ? record.events : nullptr;
}

ThreadRecord &RecordPool::vacate() {
  ThreadRecord &record = *tickwood_thread.record();
  record.parked = tickwood_thread.position;
  record.watched = nullptr;
  tickwood_thread.position = ThreadState().position;
  return record;
}

void RecordPool::recycle(ThreadRecord &record) {
  record.parked.cursor = record.tree.root().strip;
  record.scopes.clear();
  notify(&Observer::recordRecycled, record);
  idleByThread[record.threadNumber].push_back(&record);
}

ThreadRecord *RecordPool::park(const void *context) {
  ThreadRecord &record = vacate();
  record.parkedSince = clock::now();
  record.parkedIn = context;
  ThreadRecord *abandoned =
      context != nullptr ? std::exchange(parkedByContext[context], &record) : nullptr;
  if (abandoned != nullptr)
    restartClock(*abandoned);
  return abandoned;
}

void RecordPool::unpark(ThreadRecord &record) {
  parkedByContext.erase(record.parkedIn);
  restartClock(record);
  occupy(record);
}

void RecordPool::keepOnlyThisThread(bool timesAgain) {
  ThreadRecord *own = tickwood_thread.record();
  const auto isForeign = [&](const ThreadRecord *record) {
    return record != own && record->parkedSince == 0;
  };
  std::erase_if(records, isForeign);
  idleByThread.clear();
  for (ThreadRecord *record : records)
    record->clear(record == own ? tickwood_thread.position : record->parked, timesAgain);
  threadCount = own != nullptr ? own->threadNumber + 1 : 0;
}

} // namespace tickwood::runtime
