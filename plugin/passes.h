#pragma once

namespace llvm {
class Function;
class Module;
class TargetLibraryInfo;
class TargetTransformInfo;
} // namespace llvm

// The steps of instrumentation, in the order in which they run.

namespace tickwood {

/// False for a target that Tickwood leaves alone, such as a GPU.
bool hasRuntime(const llvm::Module &module);

/// Before inlining: chooses functions by the filter and marks them. Leaves alone a module that is
/// marked already, or is for a target without a runtime, such as a GPU.
void markModule(llvm::Module &module, bool isOptimising);

/// Marks a piece of a selected coroutine, once the coroutine is split. Returns whether it did.
bool markCoroutinePiece(llvm::Function &function);

/// Once a function is simplified, and before it is inlined: drops its marks if it is trivial.
/// Returns whether it did.
bool foldIfTrivial(llvm::Function &function, const llvm::TargetLibraryInfo &libraryInfo);

/// Before vectorising: ends the basic block at each entry or exit that follows much arithmetic. The
/// SLP vectoriser reorders a block freely, and can move a whole inlined body past its exit.
bool fenceMarks(llvm::Function &function);

/// After inlining: marks what is left and registers the descriptors.
void finishMarking(llvm::Module &module);

/// Last of all: turns a function's marks into the inline fast path.
void lowerMarks(llvm::Function &function, const llvm::TargetTransformInfo &targetInfo);

} // namespace tickwood
