#pragma once

#include "runtime/tree/thread_state.h"

// The hooks' common cases. They call nothing, and return 0, having done nothing, where more is
// needed. `events` is the thread's buffer, or null unless calls are traced.

namespace tickwood::runtime {

/// Whether a call can be timed at `now` without the full hook.
[[gnu::always_inline]] inline bool canTimeQuickly(Ticks now, const tracing::Buffer *events) {
  return now < tickwood_thread.lapDue && (events == nullptr || !events->isFull());
}

/// `readClock` returns the highest value if it cannot be used.
[[gnu::always_inline]] inline Token quickEnter(const abi::Descriptor &descriptor,
                                               tracing::Buffer *events, auto readClock) {
  ThreadPosition &position = tickwood_thread.position;
  const LivePath *caller = position.cursor->path;
  if (caller == nullptr) [[unlikely]]
    return 0;
  LivePath *path = caller->findCallee(__atomic_load_n(&descriptor.key, __ATOMIC_RELAXED));
  if (path == nullptr || path->untilReview <= 1) [[unlikely]]
    return 0;
  if (path->isCountedOnly) [[unlikely]] {
    --path->untilReview;
    return position.count(*path);
  }
  const Ticks now = readClock();
  if (position.top->inner == nullptr || !canTimeQuickly(now, events)) [[unlikely]]
    return 0;
  --path->untilReview;
  return position.open(*path, now, events);
}

[[gnu::always_inline]] inline Token quickExit(Token token, tracing::Buffer *events,
                                              auto readClock) {
  ThreadPosition &position = tickwood_thread.position;
  if (token - abi::timedBit != reinterpret_cast<Token>(position.top.get())) [[unlikely]]
    return 0;
  const Ticks now = readClock();
  if (!canTimeQuickly(now, events)) [[unlikely]]
    return 0;
  position.close(now, events);
  return token;
}

inline constexpr auto counterIfUsed = []() __attribute__((always_inline)) {
  return clock::usesCounter ? readCounter() : ~Ticks{0};
};

// These do the whole job. They use no vector register and little stack, and call the full hooks
// where that is not enough.
extern "C" {
Token tickwood_warm_enter(abi::Descriptor &descriptor, std::uintptr_t code);
Token tickwood_warm_exit(Token token);
}

} // namespace tickwood::runtime
