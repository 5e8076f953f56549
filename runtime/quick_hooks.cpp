// The hooks' common cases, which hook_entry.S tries first. This file is compiled without vector
// registers and calls nothing, so that the program's vector registers need no saving.

#include "runtime/thread_state.h"

#ifdef __x86_64__
#define KEEPS_REGISTERS [[gnu::no_caller_saved_registers]]
#else
#define KEEPS_REGISTERS
#endif

namespace tickwood::runtime {

extern "C" {

/// Returns 0, having done nothing, if the entry needs the full hook.
KEEPS_REGISTERS Token tickwood_quick_enter(const abi::Descriptor &descriptor) {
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
  if (position.top->inner == nullptr || !clock::usesCounter) [[unlikely]]
    return 0;
  return position.open(*node, readCounter);
}

/// Returns 0, having done nothing, if the exit needs the full hook.
KEEPS_REGISTERS Token tickwood_quick_exit(Token token) {
  Position &position = tickwood_thread.position;
  if (token - abi::timedBit != reinterpret_cast<Token>(position.top.get()) || !clock::usesCounter)
      [[unlikely]]
    return 0;
  position.close(readCounter());
  return token;
}

} // extern "C"
} // namespace tickwood::runtime
