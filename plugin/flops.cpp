#include "plugin/flops.h"

#include "plugin/llvm_compat.h"
#include "plugin/marks.h"
#include "plugin/passes.h"
#include "plugin/selection.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr StringRef countedTag = "tickwood.flops";

bool isFlopMark(const Value &value) { return markOf(value) == Mark::Flops; }

/// Whether the flops so far must reach their call path before this instruction: it may change the
/// path, read it, or never come back.
bool endsRun(const Instruction &instruction) {
  if (const std::optional<Mark> mark = markOf(instruction))
    return mark != Mark::Flops;
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr)
    return instruction.isTerminator() && instruction.getNumSuccessors() == 0;
  if (call->isInlineAsm())
    return call->isTerminator();
  const llvm::Function *callee = call->getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call->isMustTailCall() || call->mayThrow())
    return true;
  // Many targets' intrinsics do not say that they return.
  return !call->willReturn() && !callee->isTargetIntrinsic();
}

void markRuns(BasicBlock &block) {
  CallInst *mark = nullptr;
  std::uint64_t flops = 0;
  Type *countType = Type::getInt64Ty(block.getContext());
  for (Instruction &instruction : block) {
    if (const unsigned more = flopsOf(instruction)) {
      flops = mark != nullptr ? flops + more : more;
      Value *count = ConstantInt::get(countType, flops);
      if (mark == nullptr)
        mark = insertMark(Mark::Flops, instruction, count);
      mark->setArgOperand(0, count);
    }
    if (endsRun(instruction))
      mark = nullptr;
  }
}

/// Whether each mark is the only one before the end of a run in its block.
bool isAccumulated(const BasicBlock &block) {
  bool isOpen = false;
  for (const Instruction &instruction : block) {
    if (!isFlopMark(instruction))
      isOpen = isOpen && !endsRun(instruction);
    else if (std::exchange(isOpen, true))
      return false;
  }
  return !isOpen;
}

SmallVector<CallInst *> flopMarksIn(llvm::Function &function) {
  SmallVector<CallInst *> marks = marksIn(function);
  erase_if(marks, [](const CallInst *mark) { return !isFlopMark(*mark); });
  return marks;
}

/// The marks and the sums that lead to them.
SetVector<Instruction *> sumsIn(llvm::Function &function) {
  const SmallVector<CallInst *> marks = flopMarksIn(function);
  SetVector<Instruction *> sums(marks.begin(), marks.end());
  for (std::size_t next = 0; next < sums.size(); ++next)
    for (Value *operand : sums[next]->operand_values())
      if (isa<PHINode, SelectInst, BinaryOperator>(operand) && operand->getType()->isIntegerTy(64))
        sums.insert(cast<Instruction>(operand));
  return sums;
}

} // namespace

void markFlops(Module &module) {
  const char *setting = std::getenv("TICKWOOD_FLOPS");
  if (setting == nullptr || is_contained({"", "0"}, StringRef(setting)) || !hasRuntime(module) ||
      module.getNamedMetadata(countedTag) != nullptr)
    return;
  module.getOrInsertNamedMetadata(countedTag);
  for (llvm::Function &function : module)
    if (canInstrument(function))
      for (BasicBlock &block : function)
        markRuns(block);
}

bool countsFlops(llvm::Function &function) {
  return function.getParent()->getNamedMetadata(countedTag) != nullptr &&
         any_of(instructions(function), isFlopMark);
}

bool accumulateFlops(llvm::Function &function) {
  // What follows a suspension is not yet told apart from what precedes it.
  if (function.isPresplitCoroutine() || !countsFlops(function) || all_of(function, isAccumulated))
    return false;

  IRBuilder<> builder(&function.getEntryBlock().front());
  Constant *zero = builder.getInt64(0);
  AllocaInst *sum = builder.CreateAlloca(zero->getType(), nullptr, "tickwood.flops");
  builder.CreateStore(zero, sum);
  const auto sumBefore = [&](Instruction &instruction) {
    builder.SetInsertPoint(&instruction);
    return builder.CreateLoad(zero->getType(), sum);
  };
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isFlopMark(instruction)) {
      Value *before = sumBefore(instruction);
      builder.CreateStore(builder.CreateAdd(before, instruction.getOperand(0)), sum);
      instruction.eraseFromParent();
    } else if (endsRun(instruction)) {
      insertMark(Mark::Flops, instruction, sumBefore(instruction));
      builder.CreateStore(zero, sum);
    }
  }
  DominatorTree dominators(function);
  PromoteMemToReg(sum, dominators);

  for (CallInst *mark : flopMarksIn(function))
    if (mark->getArgOperand(0) == zero || isa<UndefValue>(mark->getArgOperand(0)))
      mark->eraseFromParent();
  return true;
}

bool hoistFlops(llvm::Function &function, const LoopInfo &loops, ScalarEvolution &evolution) {
  const SetVector<Instruction *> sums = sumsIn(function);
  SmallVector<std::pair<Use *, const SCEV *>> totals;
  SCEVExpander expander = makeExpander(evolution, "tickwood.flops");
  const auto placeFor = [](const Use &use) {
    auto *phi = dyn_cast<PHINode>(use.getUser());
    return phi != nullptr ? phi->getIncomingBlock(use)->getTerminator()
                          : cast<Instruction>(use.getUser());
  };
  for (Instruction *user : sums)
    for (Use &use : user->operands()) {
      auto *sum = dyn_cast<Instruction>(use.get());
      const Loop *loop = sums.contains(sum) ? loops.getLoopFor(sum->getParent()) : nullptr;
      if (loop == nullptr || loop->contains(user))
        continue;
      const SCEV *total = evolution.getSCEVAtScope(sum, loops.getLoopFor(user->getParent()));
      if (evolution.isLoopInvariant(total, loop) && expander.isSafeToExpandAt(total, placeFor(use)))
        totals.emplace_back(&use, total);
    }

  for (const auto &[use, total] : totals) {
    use->set(expander.expandCodeFor(total, total->getType(), placeFor(*use)));
  }
  expander.clear();
  // A dead sum still feeds itself around its loop.
  SmallVector<WeakTrackingVH> phis;
  for (Instruction *sum : sums)
    if (isa<PHINode>(sum))
      phis.emplace_back(sum);
  for (Value *phi : phis)
    if (isa_and_present<PHINode>(phi))
      RecursivelyDeleteDeadPHINode(cast<PHINode>(phi));
  return !totals.empty();
}

} // namespace tickwood
