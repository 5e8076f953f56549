#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace tickwood {

/// Whether Clang or nvcc made up the function, as they do thunks, initialisers and kernels' stubs.
bool isGenerated(const llvm::Function &function);

} // namespace tickwood
