// hook_entry.S tries these first. This file is compiled without vector registers, so that the
// program's need no saving.

#include "runtime/quick_hooks.h"

#ifdef __x86_64__
#define KEEPS_REGISTERS [[gnu::no_caller_saved_registers]]
#else
#define KEEPS_REGISTERS
#endif

namespace tickwood::runtime {

extern "C" {

KEEPS_REGISTERS Token tickwood_quick_enter(const abi::Descriptor &descriptor) {
  return quickEnter(descriptor);
}

KEEPS_REGISTERS Token tickwood_quick_exit(Token token) { return quickExit(token); }

} // extern "C"
} // namespace tickwood::runtime
