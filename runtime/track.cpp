#include "runtime/track.h"

#include "runtime/function_registry.h"
#include "runtime/options.h"
#include "runtime/runtime_scope.h"
#include "runtime/trace/events.h"

#include <algorithm>
#include <memory>
#include <mutex>

namespace tickwood::runtime {

constinit Frame noFrame;
extern "C" {
constinit thread_local ThreadState tickwood_thread;
}

Track::Track(std::uint32_t threadNumber)
    : threadNumber(threadNumber), events(timeline::bufferFor(threadNumber)) {
  base.track = this;
}

bool Track::hasOpenPause() const {
  return std::ranges::find(scopes, pausedKey, &OpenScope::key) != scopes.end();
}

void Track::ensureFrameInside(Frame &outer) {
  if (outer.inner != nullptr)
    return;
  const RuntimeScope scope;
  const std::lock_guard lock(tree.mutex);
  auto &frame = tree.allocate<Frame>();
  frame.outer = &outer;
  frame.track = this;
  frame.depth = outer.depth + 1;
  outer.inner = &frame;
}

void Track::clear(const Position &position) {
  for (Node &node : tree.nodes()) {
    clearCalls(node);
    node.flops = 0;
    node.counters = nullptr;
    node.spentAtReview = 0;
    // Timed again, so that no sampler is needed until there is real work.
    if (options().timing == Timing::Adaptive)
      timeAgain(node);
    std::construct_at(&node.timed);
  }
  samples.clear();
  sends.clear();
  objects.clear();
  const Ticks now = parkedSince != 0 ? parkedSince : clock::now();
  for (Frame *frame = position.top; frame != nullptr; frame = frame->outer) {
    frame->start = now;
    frame->timedBelow = 0;
  }
}

bool closeFramesInside(Position &position, const Frame &frame) {
  bool sawOverlay = false;
  bool leftHook = false;
  while (position.top->depth > frame.depth) {
    if (position.top->isOverlay) {
      sawOverlay = true;
      position.closeOverlay(clock::now());
    } else if (position.top->node != nullptr) {
      const Ticks now = clock::now();
      position.close(now, timeline::bufferForCall(*frame.track));
    } else { // A signal handler jumped out of a hook.
      position.top = position.top->outer;
      leftHook = true;
    }
  }
  if (leftHook)
    timeline::recoverFromJump(*frame.track, position, leftHook);
  return sawOverlay;
}

} // namespace tickwood::runtime
