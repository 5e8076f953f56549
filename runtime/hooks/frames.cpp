#include "runtime/hooks/frames.h"

#include "runtime/state/process.h"
#include "runtime/trace/events.h"

namespace tickwood::runtime {

void closeOverlay(ThreadPosition &position, Ticks now) {
  TimedFrame &frame = *position.top;
  if (frame.block != nullptr)
    frame.record->tree.rebase(*frame.block, *frame.earlierContext);
  frame.isOverlay = false;
  position.closeFrame(now, [&](LivePath &path, Ticks duration, Ticks below) {
    path.timed.self += elapsed(below, duration);
    position.cursor = frame.caller;
  });
}

bool closeFramesInside(ThreadPosition &position, const TimedFrame &frame) {
  bool sawOverlay = false;
  bool leftHook = false;
  while (position.top->depth > frame.depth) {
    const Ticks now = clock::now();
    if (position.top->path == nullptr) { // A signal handler jumped out of a hook.
      if (position.top->site != nullptr)
        position.forgetSite();
      position.top = position.top->outer;
      leftHook = true;
    } else if (position.top->isOverlay) {
      sawOverlay = true;
      closeOverlay(position, now);
    } else if (position.top->site != nullptr) {
      position.closeCopy(now, tracing::bufferForCall(*frame.record));
    } else {
      position.close(now, tracing::bufferForCall(*frame.record));
    }
  }
  if (leftHook)
    tracing::recoverFromJump(*frame.record, position, leftHook);
  return sawOverlay;
}

void retire(ThreadRecord &record) {
  closeFramesInside(record.parked, record.base);
  process().records.recycle(record);
}

} // namespace tickwood::runtime
