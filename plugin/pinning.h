#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class CallInst;
class Function;
class TargetTransformInfo;
} // namespace llvm

namespace tickwood {

/// Undoes `fenceMarks`.
void removeFences(llvm::Function &function);

/// The back end moves arithmetic down to its first use, which can take a whole function's work
/// past its exit. Uses each result just before the exit, in an empty assembly statement.
void pinResults(llvm::Function &function, llvm::ArrayRef<llvm::CallInst *> marks,
                const llvm::TargetTransformInfo &targetInfo);

} // namespace tickwood
