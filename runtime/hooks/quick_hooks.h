#pragma once

#include "runtime/tree/thread_state.h"

// The hooks' common cases. They call nothing, and return 0, having done nothing, where the full
// hook is needed. `events` is the thread's buffer, or null unless calls are traced.

namespace tickwood::runtime {

[[gnu::always_inline]] inline Token quickEnter(const abi::Descriptor &descriptor,
                                               tracing::Buffer *events) {
  ThreadPosition &position = tickwood_thread.position;
  const LivePath *caller = position.cursor->path;
  if (caller == nullptr) [[unlikely]]
    return 0;
  LivePath *path = caller->findCallee(__atomic_load_n(&descriptor.key, __ATOMIC_RELAXED));
  if (path == nullptr || path->untilReview <= 1) [[unlikely]]
    return 0;
  --path->untilReview;
  if (path->isCountedOnly) [[unlikely]]
    return position.count(*path);
  if (position.top->inner == nullptr || !clock::usesCounter ||
      (events != nullptr && events->isFull())) [[unlikely]]
    return 0;
  return position.open(*path, readCounter, events);
}

[[gnu::always_inline]] inline Token quickExit(Token token, tracing::Buffer *events) {
  ThreadPosition &position = tickwood_thread.position;
  if (token - abi::timedBit != reinterpret_cast<Token>(position.top.get()) || !clock::usesCounter ||
      (events != nullptr && events->isFull())) [[unlikely]]
    return 0;
  position.close(readCounter(), events);
  return token;
}

} // namespace tickwood::runtime
