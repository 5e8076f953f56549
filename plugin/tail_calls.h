#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallInst;
class Module;
} // namespace llvm

namespace tickwood {

using TailCalls = llvm::DenseSet<const llvm::CallInst *>;

/// Finds the cycles made of tail calls alone, which the optimiser runs in constant stack. Gives
/// each such call a return of its own, so that its function can exit before it.
TailCalls isolateTailRecursion(llvm::Module &module);

} // namespace tickwood
