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

/// Returns false if the thread has a record, as it may from a signal handler.
bool occupy(ThreadRecord &record) {
  ThreadState &thread = tickwood_thread;
  if (!thread.position.top.replace(&noFrame, record.parked.top))
    return false;
  thread.events = tickwood_traces_calls ? record.events : nullptr;
  signalFence();
  thread.position = record.parked;
  if (!guest.isEnding)
    record.watched = &thread.position;
  return true;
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

ThreadRecord &RecordPool::vacate() {
  ThreadPosition &position = tickwood_thread.position;
  ThreadRecord &record = *tickwood_thread.record();
  record.parked = position;
  record.watched = nullptr;
  position.cursor = nowhere.strip;
  signalFence();
  position.top = &noFrame;
  signalFence();
  // A signal handler may have moved it.
  position.cursor = nowhere.strip;
  position.stackLimit = 0;
  return record;
}

void RecordPool::recycle(ThreadRecord &record) {
  record.parked.cursor = record.tree.root().strip;
  record.scopes.clear();
  forgetContext(record);
  notify(&Observer::recordRecycled, record);
  idleByThread[record.threadNumber].push_back(&record);
}

void RecordPool::forgetContext(ThreadRecord &record) {
  parkedByContext.erase(record.parkedIn);
  record.parkedIn = nullptr;
}

ThreadRecord *RecordPool::park(const void *context) {
  ThreadRecord &record = *tickwood_thread.record();
  parkAgain();
  forgetContext(record);
  if (context == nullptr)
    return nullptr;
  record.parkedIn = context;
  ThreadRecord *earlier = std::exchange(parkedByContext[context], &record);
  if (earlier == nullptr)
    return nullptr;
  earlier->parkedIn = nullptr;
  if (earlier->parkedSince == 0)
    return nullptr;
  restartClock(*earlier);
  return earlier;
}

void RecordPool::parkAgain() { vacate().parkedSince = clock::now(); }

bool RecordPool::unpark(ThreadRecord &record) {
  if (!occupy(record))
    return false;
  restartClock(record);
  return true;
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
