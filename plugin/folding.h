#pragma once

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace tickwood {

/// Lets `foldIfTrivial` judge this marked function.
void allowFolding(llvm::Function &function, const llvm::GlobalVariable &descriptor);

/// Undoes `allowFolding`.
void endFolding(llvm::Function &function);

} // namespace tickwood
