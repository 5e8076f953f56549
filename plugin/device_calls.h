#pragma once

#include "plugin/selection.h"

// CUDA's runtime is mostly linked statically, where no other library can stand in for its
// functions. So calls that concern a device are found as they are compiled.

namespace tickwood {

/// The calls of CUDA that can wait, and OpenMP's target constructs.
std::vector<SelectedCall> selectDeviceCalls(llvm::Module &module, Candidates &candidates);

/// Makes the runtime the tool of the module's NVTX calls, and tells it when CUDA is about to start.
void attachToDeviceLibraries(llvm::Module &module);

} // namespace tickwood
