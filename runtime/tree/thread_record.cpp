#include "runtime/tree/thread_record.h"

#include "runtime/os/runtime_scope.h"
#include "runtime/state/function_registry.h"
#include "runtime/state/options.h"
#include "runtime/trace/events.h"

#include <algorithm>
#include <memory>
#include <mutex>

namespace tickwood::runtime {

constinit TimedFrame noFrame;
extern "C" {
constinit thread_local ThreadState tickwood_thread;
}

ThreadRecord::ThreadRecord(std::uint32_t threadNumber)
    : threadNumber(threadNumber), events(tracing::bufferFor(threadNumber)) {
  base.record = this;
}

bool ThreadRecord::hasOpenPause() const {
  return std::ranges::find(scopes, pausedKey, &OpenScope::key) != scopes.end();
}

void ThreadRecord::ensureFrameInside(TimedFrame &outer) {
  if (outer.inner != nullptr)
    return;
  const RuntimeScope scope;
  const std::lock_guard lock(tree.mutex);
  auto &frame = tree.allocate<TimedFrame>();
  frame.outer = &outer;
  frame.record = this;
  frame.depth = outer.depth + 1;
  outer.inner = &frame;
}

void ThreadRecord::clear(const ThreadPosition &position) {
  for (LivePath &path : tree.paths()) {
    clearCalls(path);
    path.flops = 0;
    path.counters = nullptr;
    path.spentAtReview = 0;
    // Timed again, so that no sampler is needed until there is real work.
    if (options().timing == Timing::Adaptive)
      timeAgain(path);
    std::construct_at(&path.timed);
  }
  samples.clear();
  sends.clear();
  objects.clear();
  const Ticks now = parkedSince != 0 ? parkedSince : clock::now();
  for (TimedFrame *frame = position.top; frame != nullptr; frame = frame->outer) {
    frame->start = now;
    frame->timedBelow = 0;
  }
}

bool closeFramesInside(ThreadPosition &position, const TimedFrame &frame) {
  bool sawOverlay = false;
  bool leftHook = false;
  while (position.top->depth > frame.depth) {
    if (position.top->isOverlay) {
      sawOverlay = true;
      position.closeOverlay(clock::now());
    } else if (position.top->path != nullptr) {
      const Ticks now = clock::now();
      position.close(now, tracing::bufferForCall(*frame.record));
    } else { // A signal handler jumped out of a hook.
      position.top = position.top->outer;
      leftHook = true;
    }
  }
  if (leftHook)
    tracing::recoverFromJump(*frame.record, position, leftHook);
  return sawOverlay;
}

} // namespace tickwood::runtime
