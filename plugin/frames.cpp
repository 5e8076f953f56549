#include "plugin/frames.h"

#include "plugin/marks.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tickwood {
namespace {

using namespace llvm;

/// The return itself, or the tail call before it.
Instruction &exitPoint(ReturnInst &returnInstruction, const TailCalls &tailCalls) {
  for (Instruction &instruction : *returnInstruction.getParent())
    if (auto *call = dyn_cast<CallInst>(&instruction))
      if (call->isMustTailCall() || tailCalls.contains(call))
        return *call;
  return returnInstruction;
}

/// Functions with different personalities are not inlined into each other, so this follows the
/// module. C's needs no C++ library, and serves code that only cleans up.
Constant *personalityFor(llvm::Function &function) {
  Module &module = *function.getParent();
  constexpr StringRef cxx = "__gxx_personality_v0";
  const StringRef name = module.getFunction(cxx) != nullptr ? cxx : "__gcc_personality_v0";
  return cast<Constant>(
      module
          .getOrInsertFunction(name, FunctionType::get(Type::getInt32Ty(module.getContext()), true))
          .getCallee());
}

/// Makes every exception leave the function through a resume instruction.
void catchUnwinding(llvm::Function &function, const CallFacts &facts, const TailCalls &tailCalls) {
  if (function.doesNotThrow())
    return;
  SmallVector<CallInst *> throwingCalls;
  for (Instruction &instruction : instructions(function)) {
    // The unwinder passes over a landing pad whose catches do not match, unless it cleans up.
    if (auto *pad = dyn_cast<LandingPadInst>(&instruction))
      pad->setCleanup(true);
    auto *call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && facts.mayThrow(*call) && !call->isMustTailCall() &&
        !tailCalls.contains(call))
      throwingCalls.push_back(call);
  }
  if (throwingCalls.empty())
    return;

  if (!function.hasPersonalityFn())
    function.setPersonalityFn(personalityFor(function));
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "tickwood.cleanup", &function));
  LandingPadInst *pad =
      builder.CreateLandingPad(StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
  pad->setCleanup(true);
  builder.CreateResume(pad);
  for (CallInst *call : reverse(throwingCalls))
    changeToInvokeAndSplitBasicBlock(call, pad->getParent());
}

/// A callee belongs below its caller, and many a possible cycle never closes. This adds an ordinary
/// copy of each tail call, and exits first only where the function is on the stack already.
void takeTailCallsOnlyInCycles(llvm::Function &function, GlobalVariable &descriptor,
                               const TailCalls &tailCalls) {
  SmallVector<CallInst *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction); tailCalls.contains(call))
      calls.push_back(call);
  for (CallInst *call : calls) {
    BasicBlock *head = call->getParent();
    Value *isRecursive = insertMark(Mark::IsRecursive, *call, &descriptor);
    BasicBlock *tail = head->splitBasicBlock(call);
    ValueToValueMapTy copies;
    BasicBlock *ordinary = CloneBasicBlock(tail, copies, "", &function);
    remapInstructionsInBlocks(ordinary, copies);
    ReplaceInstWithInst(head->getTerminator(), BranchInst::Create(tail, ordinary, isRecursive));
  }
}

Instruction &after(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  if (invoke == nullptr)
    return *call.getNextNode();
  return *SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt();
}

} // namespace

Instruction &startOfBody(llvm::Function &function) {
  return *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

df_iterator_default_set<const BasicBlock *> returningBlocks(const llvm::Function &function) {
  df_iterator_default_set<const BasicBlock *> blocks;
  for (const BasicBlock &last : function)
    if (isa<ReturnInst>(last.getTerminator()))
      for (const BasicBlock *block : inverse_depth_first_ext(&last, blocks))
        std::ignore = block;
  return blocks;
}

void markReturn(CallBase &call) {
  insertMark(Mark::ReturnTo, after(call), insertMark(Mark::Save, call));
}

void markFrame(llvm::Function &function, GlobalVariable &descriptor, const CallFacts &facts,
               const TailCalls &tailCalls) {
  Value *token = insertMark(Mark::Enter, startOfBody(function), &descriptor);
  takeTailCallsOnlyInCycles(function, descriptor, tailCalls);
  catchUnwinding(function, facts, tailCalls);
  for (BasicBlock &block : function) {
    Instruction &terminator = *block.getTerminator();
    if (auto *returnInstruction = dyn_cast<ReturnInst>(&terminator))
      insertMark(Mark::Exit, exitPoint(*returnInstruction, tailCalls), {&descriptor, token});
    else if (isa<ResumeInst>(terminator))
      insertMark(Mark::Unwind, terminator, {&descriptor, token});
  }
}

void markLandings(llvm::Function &function) {
  SmallVector<CallBase *> returningTwice;
  SmallVector<CallBase *> catches;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr)
      continue;
    if (call->hasFnAttr(Attribute::ReturnsTwice) ||
        call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
      returningTwice.push_back(call);
    else if (call->getCalledOperand()->getName() == "__cxa_begin_catch")
      catches.push_back(call);
  }

  for (CallBase *call : returningTwice)
    markReturn(*call);
  // A coroutine's position changes at each suspension.
  if (catches.empty() || function.isPresplitCoroutine() ||
      function.getName() == "__clang_call_terminate")
    return;
  Value *position = insertMark(Mark::Save, startOfBody(function));
  for (CallBase *call : catches)
    insertMark(Mark::ReturnTo, *call, position);
}

} // namespace tickwood
