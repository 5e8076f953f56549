#pragma once

#include "common/abi/options.h"

namespace llvm {
class Module;
} // namespace llvm

namespace tickwood {

/// Those of this compile. The first call prints the warnings about them.
const Options &compileOptions();

/// False for a target that Tickwood leaves alone, such as a GPU.
bool hasRuntime(const llvm::Module &module);

} // namespace tickwood
