#pragma once

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace tickwood {

/// Lets `foldIfTrivial` judge this marked function.
void allowFolding(llvm::Function &function, const llvm::GlobalVariable &descriptor,
                  bool isRecursive);

/// Removes the marks of functions that were found trivial. Returns whether there were any.
bool dropFoldedMarks(llvm::Function &function);

/// Undoes `allowFolding`.
void endFolding(llvm::Function &function);

} // namespace tickwood
