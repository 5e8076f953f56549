#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class CallBase;
class CallInst;
class Function;
class Module;
} // namespace llvm

namespace tickwood {

/// What the calls within one module, before inlining, say about its functions.
class CallFacts {
public:
  /// Knows nothing, and so assumes the worst.
  CallFacts() = default;
  explicit CallFacts(llvm::Module &module);

  [[nodiscard]] bool isRecursive(const llvm::Function &function) const {
    return recursive.contains(&function);
  }
  [[nodiscard]] bool mayThrow(const llvm::CallBase &call) const;

private:
  llvm::DenseSet<const llvm::Function *> recursive;
  llvm::DenseSet<const llvm::Function *> neverThrowing;
};

} // namespace tickwood
