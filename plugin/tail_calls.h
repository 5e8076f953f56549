#pragma once

#include "plugin/steps.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

namespace llvm {
class BasicBlock;
class CallInst;
class Instruction;
class Value;
} // namespace llvm

namespace tickwood {

/// A call, and the way from it to the return, if nothing on that way does any work.
class TailCall {
public:
  explicit TailCall(llvm::CallInst &call);

  [[nodiscard]] bool isTail() const;
  [[nodiscard]] llvm::CallInst &call() const { return *original; }

  /// A new block with a copy of the call and of the way.
  [[nodiscard]] llvm::BasicBlock &copyWithReturn() const;

private:
  [[nodiscard]] llvm::Value *valueOf(llvm::Value *value) const;
  llvm::Instruction *follow(llvm::Instruction &instruction);

  llvm::CallInst *original;
  llvm::SmallVector<llvm::Instruction *> steps;
  llvm::DenseMap<llvm::Value *, llvm::Value *> incoming; ///< Of the PHIs on the way.
};

using TailCalls = llvm::DenseMap<const llvm::Function *, llvm::SmallVector<TailCall, 0>>;

/// The tail calls that may form a cycle, perhaps through other files. The plain build runs such a
/// cycle in constant stack, and an exit hook after the call would not.
TailCalls findCyclicTailCalls(llvm::Module &module, FunctionAnalyses &analyses);

} // namespace tickwood
