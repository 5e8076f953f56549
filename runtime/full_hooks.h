#pragma once

#include "runtime/quick_hooks.h"

namespace tickwood::runtime {

extern "C" {
Token tickwood_full_enter(abi::Descriptor &descriptor);
Token tickwood_full_exit(Token token);
}

} // namespace tickwood::runtime
