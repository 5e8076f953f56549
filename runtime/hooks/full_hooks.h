#pragma once

#include "runtime/hooks/quick_hooks.h"

namespace tickwood::runtime {

/// The calling thread's record, which it gets now if it has none. Afterwards the cursor names a
/// path.
ThreadRecord &currentRecord();

extern "C" {
Token tickwood_full_enter(abi::Descriptor &descriptor);
Token tickwood_full_exit(Token token);
}

} // namespace tickwood::runtime
