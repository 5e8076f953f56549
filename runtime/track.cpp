#include "runtime/track.h"

#include "runtime/options.h"

#include <memory>

namespace tickwood::runtime {

constinit Frame noFrame;
extern "C" {
constinit thread_local ThreadState tickwood_thread;
}

Track::Track(std::uint32_t threadNumber) : threadNumber(threadNumber) { base.track = this; }

void Track::addFrameInside(Frame &outer) {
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
  const Ticks now = parkedSince != 0 ? parkedSince : clock::now();
  for (Frame *frame = position.top; frame != nullptr; frame = frame->outer) {
    frame->start = now;
    frame->timedBelow = 0;
  }
}

void closeFramesInside(Position &position, const Frame &frame) {
  while (position.top->depth > frame.depth)
    if (position.top->node != nullptr)
      position.close(clock::now());
    else // A signal handler jumped out of a hook.
      position.top = position.top->outer;
}

} // namespace tickwood::runtime
