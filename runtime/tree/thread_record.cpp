#include "runtime/tree/thread_record.h"

#include <algorithm>
#include <mutex>

namespace tickwood::runtime {

constinit TimedFrame noFrame;
extern "C" {
constinit thread_local ThreadState tickwood_thread;
constinit bool tickwood_traces_calls = false;
}

ThreadRecord::ThreadRecord(std::uint32_t threadNumber, std::uint64_t maxPaths)
    : threadNumber(threadNumber), tree(maxPaths) {
  base.record = this;
}

void ThreadRecord::addPart(RecordPart::Slot slot, RecordPart *(*make)()) {
  const RuntimeScope scope;
  const std::lock_guard lock(tree.mutex);
  if (parts[slot] == nullptr)
    parts[slot].reset(make());
}

bool ThreadRecord::hasOpenPause() const {
  return std::ranges::any_of(
      scopes, [](const OpenScope &scope) { return scope.routine->function == pausedFunction; });
}

void ThreadRecord::ensureFrameInside(TimedFrame &outer) {
  if (outer.inner != nullptr)
    return;
  const RuntimeScope scope;
  const std::lock_guard lock(tree.mutex);
  if (outer.inner != nullptr)
    return;
  auto &frame = tree.allocate<TimedFrame>();
  frame.outer = &outer;
  frame.record = this;
  frame.depth = outer.depth + 1;
  outer.inner = &frame;
}

void ThreadRecord::clear(const ThreadPosition &position, bool timesAgain) {
  for (LivePath &path : tree.paths()) {
    clearCalls(path);
    path.counters = nullptr;
    path.spentAtReview = 0;
    if (timesAgain)
      timeAgain(path);
    std::construct_at(&path.timed);
  }
  parts = {};
  const Ticks start = now();
  for (TimedFrame *frame = position.top; frame != nullptr; frame = frame->outer) {
    frame->start = start;
    frame->timedBelow = 0;
  }
}

} // namespace tickwood::runtime
