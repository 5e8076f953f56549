#include "plugin/pinning.h"

#include "plugin/marks.h"
#include "plugin/passes.h"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tickwood {
namespace {

using namespace llvm;

/// The register class for a type; empty if no single register holds it.
StringRef constraintFor(Type *type, const Module &module, const TargetTransformInfo &targetInfo) {
  Type *element = type->getScalarType();
  const bool isNumber = element->isFloatTy() || element->isDoubleTy() ||
                        (element->isIntegerTy() && !element->isIntegerTy(1));
  if (!isNumber || type->isScalableTy() || !targetInfo.isTypeLegal(type))
    return {};
  if (type->isIntegerTy())
    return "r";
  return Triple(module.getTargetTriple()).isX86() ? "v" : "w";
}

bool canSink(const Instruction &instruction) {
  return !instruction.use_empty() && !isa<PHINode, LoadInst>(instruction) &&
         !instruction.mayHaveSideEffects();
}

/// The instruction that runs last before this one on every way to it.
Instruction *dominatingPredecessor(Instruction &instruction, const DominatorTree &dominators) {
  if (Instruction *previous = instruction.getPrevNode())
    return previous;
  const DomTreeNode *node = dominators.getNode(instruction.getParent());
  return node != nullptr && node->getIDom() != nullptr
             ? node->getIDom()->getBlock()->getTerminator()
             : nullptr;
}

/// Packing results into a structure or a flag costs nothing; the work is in what they pack.
void pinOrOperands(Instruction &result, CallInst &exit, const TargetTransformInfo &targetInfo) {
  const StringRef constraint = constraintFor(result.getType(), *exit.getModule(), targetInfo);
  if (!constraint.empty()) {
    IRBuilder<> builder(&exit);
    auto *type = FunctionType::get(builder.getVoidTy(), result.getType(), false);
    builder.CreateCall(InlineAsm::get(type, "", constraint, /*hasSideEffects=*/true), &result)
        ->setDoesNotThrow();
  } else if (isa<InsertValueInst, CmpInst>(result)) {
    for (Value *operand : result.operand_values())
      if (auto *packed = dyn_cast<Instruction>(operand); packed != nullptr && canSink(*packed))
        pinOrOperands(*packed, exit, targetInfo);
  }
}

} // namespace

bool fenceMarks(llvm::Function &function) {
  constexpr unsigned leastArithmetic = 8;
  SmallVector<Instruction *> fenced;
  for (BasicBlock &block : function) {
    unsigned arithmetic = 0;
    for (Instruction &instruction : block)
      if (const std::optional<Mark> mark = markOf(instruction);
          mark != Mark::Enter && mark != Mark::Exit) {
        arithmetic +=
            isa<BinaryOperator, IntrinsicInst>(instruction) && canSink(instruction) ? 1 : 0;
      } else if (arithmetic >= leastArithmetic) {
        fenced.push_back(&instruction);
        arithmetic = 0;
      }
  }
  for (Instruction *mark : fenced)
    insertMark(Mark::Fence, *SplitBlockAndInsertIfThen(insertMark(Mark::Fence, *mark), mark,
                                                       /*Unreachable=*/false));
  return !fenced.empty();
}

void removeFences(llvm::Function &function) {
  bool hadFences = false;
  for (CallInst *mark : marksIn(function))
    if (markOf(*mark) == Mark::Fence) {
      mark->replaceAllUsesWith(ConstantInt::getFalse(function.getContext()));
      mark->eraseFromParent();
      hadFences = true;
    }
  if (hadFences)
    removeUnreachableBlocks(function);
}

void pinResults(llvm::Function &function, ArrayRef<CallInst *> marks,
                const TargetTransformInfo &targetInfo) {
  if (function.hasOptNone())
    return;
  const DominatorTree dominators(function);
  SmallVector<std::pair<Instruction *, CallInst *>> results;
  for (CallInst *exit : marks) {
    if (markOf(*exit) != Mark::Exit)
      continue;
    const auto followsExit = [&](const Use &use) { return dominators.dominates(exit, use); };
    for (Instruction *at = dominatingPredecessor(*exit, dominators);
         at != nullptr && at != exit->getArgOperand(1); at = dominatingPredecessor(*at, dominators))
      if (canSink(*at) && all_of(at->uses(), followsExit))
        results.emplace_back(at, exit);
  }
  for (const auto &[result, exit] : results)
    pinOrOperands(*result, *exit, targetInfo);
}

} // namespace tickwood
