// hook_entry.S tries these first. This file is compiled without vector registers, so that the
// program's need no saving.

#include "runtime/hooks/quick_hooks.h"

#ifdef __x86_64__
#define KEEPS_REGISTERS [[gnu::no_caller_saved_registers]]
#else
#define KEEPS_REGISTERS
#endif

namespace tickwood::runtime {

extern "C" {

KEEPS_REGISTERS Token tickwood_quick_enter(const abi::Descriptor &descriptor) {
  return quickEnter(descriptor, nullptr);
}

KEEPS_REGISTERS Token tickwood_quick_exit(Token token) { return quickExit(token, nullptr); }

// Apart from the above, so that those need not save the registers that these use.

KEEPS_REGISTERS Token tickwood_traced_enter(const abi::Descriptor &descriptor) {
  tracing::Buffer *events = tickwood_thread.events;
  return events != nullptr ? quickEnter(descriptor, events) : 0;
}

KEEPS_REGISTERS Token tickwood_traced_exit(Token token) {
  tracing::Buffer *events = tickwood_thread.events;
  return events != nullptr ? quickExit(token, events) : 0;
}

} // extern "C"
} // namespace tickwood::runtime
