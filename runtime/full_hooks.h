#pragma once

#include "runtime/quick_hooks.h"

namespace tickwood::runtime {

/// The calling thread's track, which it gets now if it has none. Afterwards the cursor names a
/// node.
Track &currentTrack();

extern "C" {
Token tickwood_full_enter(abi::Descriptor &descriptor);
Token tickwood_full_exit(Token token);
}

} // namespace tickwood::runtime
