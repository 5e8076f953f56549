#pragma once

#include "common/abi/inline_hooks.h"
#include "runtime/tree/cell_table.h"
#include "runtime/tree/event_buffer.h"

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
  /// Set while it times an inlined copy, which leaves the cursor alone.
  Site *site = nullptr;
  std::uint32_t depth = 0;
  /// Stands for no call, and only takes time. See manual_scopes.h.
  Relaxed<bool> isOverlay;
  /// For an overlay: the running body's block, if it has one, and the context that it had before.
  Block *block = nullptr;
  LivePath *earlierContext = nullptr;
  /// Where the stack was when a call first came this deep.
  std::uintptr_t firstStack = 0;

  /// Null for the frame of a body.
  [[gnu::always_inline]] Block *runningBlock() const {
    return site != nullptr ? &site->block() : isOverlay ? block : nullptr;
  }
};

/// The caller's strip, or a frame and abi::timedBit.
using abi::Token;

/// Where a thread or fiber stands. See abi::ThreadPosition.
struct ThreadPosition {
  /// A limit above any stack, so that the first tail call sets one.
  static constexpr std::uintptr_t unanchored = ~std::uintptr_t{0};

  Relaxed<Strip *> cursor;
  Relaxed<TimedFrame *> top;
  std::uintptr_t stackLimit = 0;

  [[gnu::always_inline]] LivePath &path() const { return *cursor->path; }

  // A signal handler may run instrumented code between any two of the steps below.

  /// Needs a spare frame, which `prepare` gets before it counts as open.
  [[gnu::always_inline]] TimedFrame &openFrame(LivePath &path, Ticks now, auto prepare) {
    TimedFrame &frame = *top->inner;
    top = &frame;
    signalFence();
    frame.caller = cursor;
    prepare(frame);
    frame.timedBelow = 0;
    frame.start = now;
    signalFence();
    frame.path = &path;
    return frame;
  }

  // In the next two, `events` is null unless calls are traced.

  [[gnu::always_inline]] Token open(LivePath &path, Ticks now, tracing::Buffer *events) {
    const auto prepare = [&](TimedFrame & /*frame*/) __attribute__((always_inline)) {
      cursor = path.strip;
      signalFence();
      path.calls += 1;
      trace(path, now, events);
    };
    return reinterpret_cast<Token>(&openFrame(path, now, prepare)) | abi::timedBit;
  }

  [[gnu::always_inline]] void openCopy(Site &site, LivePath &path, Ticks now,
                                       tracing::Buffer *events) {
    const auto prepare = [&](TimedFrame &frame) __attribute__((always_inline)) {
      frame.site = &site;
      ++site.openFrames;
      trace(path, now, events);
    };
    openFrame(path, now, prepare);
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
    top = frame.outer;
  }

  [[gnu::always_inline]] void close(Ticks now, tracing::Buffer *events) {
    closeFrame(now,
               [&](LivePath &path, Ticks duration, Ticks below) __attribute__((always_inline)) {
                 record(path, now, duration, below, events);
                 signalFence();
                 cursor = top->caller;
               });
  }

  [[gnu::always_inline]] void closeCopy(Ticks now, tracing::Buffer *events) {
    closeFrame(now,
               [&](LivePath &path, Ticks duration, Ticks below) __attribute__((always_inline)) {
                 record(path, now, duration, below, events);
                 forgetSite();
               });
  }

  [[gnu::always_inline]] void forgetSite() const {
    --top->site->openFrames;
    top->site = nullptr;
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

  /// For a call that is not recorded.
  [[gnu::always_inline]] Token ignore() {
    Strip *caller = cursor;
    cursor = nowhere.strip;
    return reinterpret_cast<Token>(caller);
  }

private:
  [[gnu::always_inline]] static void trace(const LivePath &path, Ticks now,
                                           tracing::Buffer *events) {
    if (events != nullptr)
      events->enter(now, path.routine->traceKey());
  }

  [[gnu::always_inline]] static void record(LivePath &path, Ticks now, Ticks duration, Ticks below,
                                            tracing::Buffer *events) {
    if (events != nullptr)
      events->exit(now);
    path.timed.add(duration, below);
  }
};

[[gnu::visibility("hidden")]] extern TimedFrame noFrame;

/// What hooks need of a thread. It must stay tiny for dlopen to find room.
struct ThreadState {
  static constexpr std::uint32_t unnumbered = ~std::uint32_t{0};

  ThreadPosition position{.cursor = nowhere.strip, .top = &noFrame};
  /// From then on, a timed call goes to the full hook, which looks for time off the processor.
  Ticks lapDue = ~Ticks{0};
  /// That of its latest record, if calls are traced.
  tracing::Buffer *events = nullptr;
  std::uint32_t number = unnumbered;

  /// Null before the first call.
  [[gnu::always_inline]] ThreadRecord *record() const { return position.top->record; }
};

static_assert(offsetof(ThreadPosition, cursor) == offsetof(abi::ThreadPosition, cursor) &&
              offsetof(ThreadPosition, top) == offsetof(abi::ThreadPosition, innermostTimedFrame) &&
              offsetof(ThreadPosition, stackLimit) == offsetof(abi::ThreadPosition, stackLimit));

extern "C" {
[[gnu::visibility("default"),
  gnu::tls_model("initial-exec")]] extern constinit thread_local ThreadState tickwood_thread;
/// hook_entry.S reads it.
[[gnu::visibility("hidden")]] extern bool tickwood_traces_calls;
}

} // namespace tickwood::runtime
