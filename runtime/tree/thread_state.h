#pragma once

#include "runtime/trace/buffer.h"
#include "runtime/tree/live_path.h"

#include <cstddef>

namespace tickwood::runtime {

class ThreadRecord;

/// An open call that is being timed. Frames form a list that only grows, and are reused.
struct TimedFrame {
  TimedFrame *outer = nullptr;
  TimedFrame *inner = nullptr;
  /// Null unless the frame is open and filled in.
  Relaxed<LivePath *> path;
  Strip *caller = nullptr;
  Relaxed<Ticks> start;
  Relaxed<Ticks> timedBelow;
  ThreadRecord *record = nullptr;
  std::uint32_t depth = 0;
  /// Stands for no call, and only takes time. See manual_scopes.h.
  Relaxed<bool> isOverlay;
};

/// What instrumented code keeps from entry to exit: the caller's strip, or a frame and
/// abi::timedBit.
using Token = std::uintptr_t;

/// Where a thread or fiber stands. See abi::ThreadPosition.
struct ThreadPosition {
  Relaxed<Strip *> cursor;
  Relaxed<TimedFrame *> top;

  [[gnu::always_inline]] LivePath &path() const { return *cursor->path; }

  // A signal handler may run instrumented code between any two of the steps below.

  /// Needs a spare frame. `readClock` runs last, to leave the rest out of the call's time.
  [[gnu::always_inline]] TimedFrame &openFrame(LivePath &path, auto readClock,
                                               std::uint64_t calls = 0) {
    TimedFrame &frame = *top->inner;
    top = &frame;
    signalFence();
    frame.caller = cursor;
    cursor = path.strip;
    signalFence();
    path.calls += calls;
    frame.timedBelow = 0;
    frame.start = readClock();
    signalFence();
    frame.path = &path;
    return frame;
  }

  /// `events` is null unless calls are traced.
  [[gnu::always_inline]] Token open(LivePath &path, auto readClock, tracing::Buffer *events) {
    const auto start = [&]() __attribute__((always_inline)) {
      return events != nullptr ? events->enter(readClock(), path.key) : readClock();
    };
    return reinterpret_cast<Token>(&openFrame(path, start, 1)) | abi::timedBit;
  }

  /// Closes the top frame, which must be filled in. `finish` gets its path, duration and
  /// timedBelow.
  [[gnu::always_inline]] void closeFrame(Ticks now, auto finish) {
    TimedFrame &frame = *top;
    LivePath &path = *frame.path;
    frame.path = nullptr;
    const Ticks duration = elapsed(frame.start, now);
    finish(path, duration, frame.timedBelow.get());
    frame.outer->timedBelow += duration;
    signalFence();
    cursor = frame.caller;
    signalFence();
    top = frame.outer;
  }

  /// `events` is null unless calls are traced.
  [[gnu::always_inline]] void close(Ticks now, tracing::Buffer *events) {
    closeFrame(now,
               [=](LivePath &path, Ticks duration, Ticks below) __attribute__((always_inline)) {
                 if (events != nullptr)
                   events->exit(now);
                 path.timed.add(duration, below);
               });
  }

  void closeOverlay(Ticks now) {
    top->isOverlay = false;
    closeFrame(now, [](LivePath &path, Ticks duration, Ticks below) {
      path.timed.self += elapsed(below, duration);
    });
  }

  /// What the inline code does for a counted-only path. The exit returns to the caller's newest
  /// strip.
  [[gnu::always_inline]] Token count(LivePath &callee) {
    Strip *caller = path().strip;
    cursor = callee.strip;
    signalFence();
    callee.calls += 1;
    return reinterpret_cast<Token>(caller);
  }
};

/// The position of a thread that has no record. It is all zeros, and names no path.
[[gnu::visibility("hidden")]] extern Strip nowhere[];
[[gnu::visibility("hidden")]] extern TimedFrame noFrame;

/// All of the runtime's thread-local storage. It must stay tiny for dlopen to find room.
struct ThreadState {
  static constexpr std::uint32_t unnumbered = ~std::uint32_t{0};

  ThreadPosition position{.cursor = nowhere, .top = &noFrame};
  /// That of its latest record, if calls are traced.
  tracing::Buffer *events = nullptr;
  std::uint32_t number = unnumbered;
  bool isInRuntime = false;
  /// Its destructors have run, so this variable may vanish without further notice.
  bool isEnding = false;

  /// Null before the first call.
  [[gnu::always_inline]] ThreadRecord *record() const { return position.top->record; }
};

static_assert(offsetof(ThreadPosition, cursor) == offsetof(abi::ThreadPosition, cursor) &&
              offsetof(ThreadPosition, top) == offsetof(abi::ThreadPosition, innermostTimedFrame));

extern "C" {
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState tickwood_thread;
}

} // namespace tickwood::runtime
