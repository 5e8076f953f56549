// The hooks' rare cases: a new thread, function or path, a review, and frames left by a jump.

#include "runtime/full_hooks.h"

#include "runtime/adaptive_timing.h"
#include "runtime/manual_scopes.h"
#include "runtime/process.h"
#include "runtime/runtime_scope.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// In the token of a call that a thread makes after its destructors, which must return its track.
constexpr Token releasesTrackBit = 2;

Node &findOrAddCallee(abi::Descriptor &descriptor) {
  ThreadState &thread = tickwood_thread;
  Key key = std::atomic_ref(descriptor.key);
  if (const Node *caller = thread.position.cursor->node; caller != nullptr)
    if (Node *known = caller->findCallee(key))
      return *known;

  const RuntimeScope scope;
  TimerTree &tree = currentTrack().tree;
  if (key == 0) {
    const std::lock_guard lock(process().mutex);
    key = process().functions.keyOf(descriptor);
  }
  // A fiber library that Tickwood does not know can leave the cursor in another thread's tree.
  if (!tree.owns(thread.position.cursor->node))
    thread.position.cursor = tree.root().row;
  return tree.callee(thread.position.node(), key);
}

void settleCursor(Track &track) {
  const Row *row = tickwood_thread.position.cursor;
  const auto retired = track.retiredRows.find(row);
  Node *node = retired != track.retiredRows.end() ? retired->second : row->node;
  settleInScopes(track, node != nullptr ? *node : track.tree.root());
}

bool isAtRoot(const Position &position) {
  return position.cursor->node == nullptr || position.node().parent == nullptr;
}

/// Returns whether the thread now runs on `target`.
bool switchFiber(Track &target) {
  withProcess([&](Process &state) {
    if (target.parkedSince == 0)
      return;
    if (isAtRoot(tickwood_thread.position))
      state.tracks.release();
    else
      state.tracks.park(nullptr);
    state.tracks.unpark(target);
  });
  return tickwood_thread.track() == &target;
}

} // namespace

Track &currentTrack() {
  if (tickwood_thread.track() == nullptr)
    withProcess([](Process &state) {
      // A signal handler may just have done it.
      if (tickwood_thread.track() == nullptr)
        state.tracks.attach();
    });
  Track &track = *tickwood_thread.track();
  if (tickwood_thread.position.cursor->node == nullptr)
    settleCursor(track);
  return track;
}

extern "C" {

Token tickwood_full_enter(abi::Descriptor &descriptor) {
  ThreadState &thread = tickwood_thread;
  Position &position = thread.position;
  if (thread.isInRuntime)
    return reinterpret_cast<Token>(position.cursor.get());
  const bool releasesTrack = thread.isEnding && thread.track() == nullptr;
  if (thread.track() == nullptr)
    position.cursor = nowhere;

  Node &node = findOrAddCallee(descriptor);
  Track &track = *thread.track();
  if (node.untilReview <= 1)
    review(track, position.node(), node);
  if (node.isCountedOnly && !releasesTrack)
    return position.count(node);
  track.ensureFrameInside(*position.top);
  return position.open(node, clock::now, timeline::bufferForCall(track)) |
         (releasesTrack ? releasesTrackBit : 0);
}

Token tickwood_full_exit(Token token) {
  Position &position = tickwood_thread.position;
  if ((token & abi::timedBit) == 0) {
    position.cursor = reinterpret_cast<Row *>(token);
  } else if ((token & releasesTrackBit) != 0) {
    withProcess([](Process &state) { state.tracks.release(); });
  } else if (const auto &frame = *reinterpret_cast<Frame *>(token - abi::timedBit);
             frame.track == tickwood_thread.track()) {
    if (closeFramesInside(position, *frame.outer))
      settleCursor(*frame.track);
  }
  return token;
}

[[gnu::visibility("default")]] void tickwood_return_to(Row *cursor, Frame *top) {
  Position &position = tickwood_thread.position;
  if (Track *current = tickwood_thread.track(); top->track == nullptr) {
    // The position was saved before the thread's first call.
    if (current == nullptr)
      return;
    cursor = current->tree.root().row;
    top = &current->base;
  } else if (top->track != current && !switchFiber(*top->track)) {
    return;
  }
  const bool sawOverlay = closeFramesInside(position, *top);
  position.cursor = cursor;
  timeline::recoverFromJump(*top->track, position, /*leftHook=*/false);
  if (sawOverlay || top->isOverlay)
    settleCursor(*top->track);
}

[[gnu::visibility("default")]] void tickwood_leave_fiber(const void *context) {
  withProcess([&](Process &state) { state.tracks.park(context); });
}

} // extern "C"
} // namespace tickwood::runtime
