#pragma once

#include "runtime/node.h"
#include "runtime/trace/buffer.h"

#include <cstddef>

namespace tickwood::runtime {

class Track;

/// An open call that is being timed. Frames form a list that only grows, and are reused.
struct Frame {
  Frame *outer = nullptr;
  Frame *inner = nullptr;
  /// Null unless the frame is open and filled in.
  Relaxed<Node *> node;
  Row *caller = nullptr;
  Relaxed<Ticks> start;
  Relaxed<Ticks> timedBelow;
  Track *track = nullptr;
  std::uint32_t depth = 0;
  /// Stands for no call, and only takes time. See manual_scopes.h.
  Relaxed<bool> isOverlay;
};

/// What instrumented code keeps from entry to exit: the caller's row, or a frame and
/// abi::timedBit.
using Token = std::uintptr_t;

/// Where a thread or fiber stands. See abi::Position.
struct Position {
  Relaxed<Row *> cursor;
  Relaxed<Frame *> top;

  [[gnu::always_inline]] Node &node() const { return *cursor->node; }

  // A signal handler may run instrumented code between any two of the steps below.

  /// Needs a spare frame. `readClock` runs last, to leave the rest out of the call's time.
  [[gnu::always_inline]] Frame &openFrame(Node &node, auto readClock, std::uint64_t calls = 0) {
    Frame &frame = *top->inner;
    top = &frame;
    signalFence();
    frame.caller = cursor;
    cursor = node.row;
    signalFence();
    node.calls += calls;
    frame.timedBelow = 0;
    frame.start = readClock();
    signalFence();
    frame.node = &node;
    return frame;
  }

  /// `events` is null unless calls are traced.
  [[gnu::always_inline]] Token open(Node &node, auto readClock, timeline::Buffer *events) {
    const auto start = [&]() __attribute__((always_inline)) {
      return events != nullptr ? events->enter(readClock(), node.key) : readClock();
    };
    return reinterpret_cast<Token>(&openFrame(node, start, 1)) | abi::timedBit;
  }

  /// Closes the top frame, which must be filled in. `record` gets its node, duration and
  /// timedBelow.
  [[gnu::always_inline]] void closeFrame(Ticks now, auto record) {
    Frame &frame = *top;
    Node &node = *frame.node;
    frame.node = nullptr;
    const Ticks duration = elapsed(frame.start, now);
    record(node, duration, frame.timedBelow.get());
    frame.outer->timedBelow += duration;
    signalFence();
    cursor = frame.caller;
    signalFence();
    top = frame.outer;
  }

  /// `events` is null unless calls are traced.
  [[gnu::always_inline]] void close(Ticks now, timeline::Buffer *events) {
    closeFrame(now, [=](Node &node, Ticks duration, Ticks below) __attribute__((always_inline)) {
      if (events != nullptr)
        events->exit(now);
      node.timed.add(duration, below);
    });
  }

  void closeOverlay(Ticks now) {
    top->isOverlay = false;
    closeFrame(now, [](Node &node, Ticks duration, Ticks below) {
      node.timed.self += elapsed(below, duration);
    });
  }

  /// What the inline code does for a counted-only node. The exit returns to the caller's newest
  /// row.
  [[gnu::always_inline]] Token count(Node &callee) {
    Row *caller = node().row;
    cursor = callee.row;
    signalFence();
    callee.calls += 1;
    return reinterpret_cast<Token>(caller);
  }
};

/// The position of a thread that has no track. It is all zeros, and names no node.
[[gnu::visibility("hidden")]] extern Row nowhere[];
[[gnu::visibility("hidden")]] extern Frame noFrame;

/// All of the runtime's thread-local storage. It must stay tiny for dlopen to find room.
struct ThreadState {
  static constexpr std::uint32_t unnumbered = ~std::uint32_t{0};

  Position position{.cursor = nowhere, .top = &noFrame};
  /// That of its latest track, if calls are traced.
  timeline::Buffer *events = nullptr;
  std::uint32_t number = unnumbered;
  bool isInRuntime = false;
  /// Its destructors have run, so this variable may vanish without further notice.
  bool isEnding = false;

  /// Null before the first call.
  [[gnu::always_inline]] Track *track() const { return position.top->track; }
};

static_assert(offsetof(Position, cursor) == offsetof(abi::Position, cursor) &&
              offsetof(Position, top) == offsetof(abi::Position, innermostTimedFrame));

extern "C" {
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState tickwood_thread;
}

} // namespace tickwood::runtime
