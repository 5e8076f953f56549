#pragma once

#include "runtime/thread_state.h"

// The hooks' common cases. They call nothing, and return 0, having done nothing, where the full
// hook is needed. `events` is the thread's buffer, or null unless calls are traced.

namespace tickwood::runtime {

[[gnu::always_inline]] inline Token quickEnter(const abi::Descriptor &descriptor,
                                               timeline::Buffer *events) {
  Position &position = tickwood_thread.position;
  const Node *caller = position.cursor->node;
  if (caller == nullptr) [[unlikely]]
    return 0;
  Node *node = caller->findCallee(__atomic_load_n(&descriptor.key, __ATOMIC_RELAXED));
  if (node == nullptr || node->untilReview <= 1) [[unlikely]]
    return 0;
  --node->untilReview;
  if (node->isCountedOnly) [[unlikely]]
    return position.count(*node);
  if (position.top->inner == nullptr || !clock::usesCounter ||
      (events != nullptr && events->isFull())) [[unlikely]]
    return 0;
  return position.open(*node, readCounter, events);
}

[[gnu::always_inline]] inline Token quickExit(Token token, timeline::Buffer *events) {
  Position &position = tickwood_thread.position;
  if (token - abi::timedBit != reinterpret_cast<Token>(position.top.get()) || !clock::usesCounter ||
      (events != nullptr && events->isFull())) [[unlikely]]
    return 0;
  position.close(readCounter(), events);
  return token;
}

} // namespace tickwood::runtime
