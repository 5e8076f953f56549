#pragma once

#include "common/format/trace_format.h"
#include "runtime/os/clock.h"
#include "runtime/os/relaxed.h"

namespace tickwood::runtime::tracing {

/// The events of one record that are not on disk yet. One thread adds to it, without locks, and any
/// other may write out what is there. The quick hooks use it, so nothing here calls anything.
struct Buffer {
  enum State : std::uint8_t {
    /// An event is half written, so a signal handler's must be dropped.
    Busy = 1,
    Paused = 2,
    Stopped = 4,
  };

  char *next = nullptr;
  /// Events start before this. Enough memory follows for those of nested signal handlers.
  char *limit = nullptr;
  Ticks latest = 0;
  Relaxed<std::uint8_t> state;
  /// Those that were dropped for that reason.
  Relaxed<std::uint64_t> lostCalls;
  /// When the innermost MPI call began.
  Ticks callStart = 0;

  // Recorder's lock guards the rest.
  char *start = nullptr;
  char *saved = nullptr;    ///< What precedes this is on disk.
  std::uint32_t thread = 0; ///< Its number plus one; 0 for the process's counters.
  std::uint32_t stream = 0; ///< 0 until the file defines it.

  [[gnu::always_inline]] bool isFull() const { return next >= limit; }

  /// `put` takes the place and the delay, and returns the event's end. The buffer must not be Busy.
  [[gnu::always_inline]] void append(Ticks now, std::uint8_t stateAfter, auto put) {
    state = Busy;
    signalFence();
    const Ticks delay = elapsed(latest, now);
    latest += delay;
    __atomic_store_n(&next, put(next, delay), __ATOMIC_RELEASE);
    signalFence();
    state = stateAfter;
  }

  [[gnu::always_inline]] void enter(Ticks now, std::uint32_t key) {
    if (state == 0) [[likely]]
      append(now, 0, [key](char *at, Ticks delay) __attribute__((always_inline)) {
        return trace::putEnter(at, delay, key);
      });
    else if (state == Busy)
      lostCalls += 1;
  }

  [[gnu::always_inline]] void exit(Ticks now) {
    if (state == 0) [[likely]]
      append(now, 0, [](char *at, Ticks delay) __attribute__((always_inline)) {
        return trace::putExit(at, delay);
      });
  }
};

} // namespace tickwood::runtime::tracing
