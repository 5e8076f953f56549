#include "plugin/frames.h"

#include "plugin/fortran_names.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

namespace tickwood {
namespace {

using namespace llvm;

/// That of C needs no C++ library, and lets an asynchronous cancellation pass.
Constant *cleanupPersonality(Module &module) {
  FunctionType *type = FunctionType::get(Type::getInt32Ty(module.getContext()), true);
  return cast<Constant>(module.getOrInsertFunction("__gcc_personality_v0", type).getCallee());
}

/// Makes every exception leave the function through a resume instruction.
void catchUnwinding(llvm::Function &function, ArrayRef<BasicBlock *> blocks) {
  // Like C, Fortran has no cleanups, but it does not say so.
  if (function.doesNotThrow() || isFortran(*function.getParent()))
    return;
  SmallVector<CallInst *> throwingCalls;
  for (BasicBlock *block : blocks)
    for (Instruction &instruction : *block) {
      // The unwinder passes over a landing pad whose catches do not match, unless it cleans up.
      if (auto *pad = dyn_cast<LandingPadInst>(&instruction))
        pad->setCleanup(true);
      auto *call = dyn_cast<CallInst>(&instruction);
      if (call != nullptr && call->mayThrow() && !call->isInlineAsm() && !call->isMustTailCall() &&
          call->getIntrinsicID() == Intrinsic::not_intrinsic)
        throwingCalls.push_back(call);
    }
  if (throwingCalls.empty())
    return;

  if (!function.hasPersonalityFn())
    function.setPersonalityFn(cleanupPersonality(*function.getParent()));
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "tickwood.cleanup", &function));
  LandingPadInst *pad =
      builder.CreateLandingPad(StructType::get(builder.getPtrTy(), builder.getInt32Ty()), 0);
  pad->setCleanup(true);
  builder.CreateResume(pad);
  for (CallInst *call : reverse(throwingCalls))
    changeToInvokeAndSplitBasicBlock(call, pad->getParent());
}

Instruction &after(CallBase &call) {
  auto *invoke = dyn_cast<InvokeInst>(&call);
  if (invoke == nullptr)
    return *call.getNextNode();
  return *SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt();
}

} // namespace

void hookExits(llvm::Function &body, HookCode &code, ArrayRef<TailCall> tailCalls,
               bool hasTimedCopies) {
  SmallPtrSet<const BasicBlock *, 8> exited;
  for (const TailCall &tailCall : tailCalls) {
    BasicBlock &copy = tailCall.copyWithReturn();
    exited.insert(&copy);
    code.exitIfInCycle(tailCall.call(), copy);
  }
  const auto otherBlocks = [&] {
    return to_vector(make_filter_range(make_pointer_range(body), [&](const BasicBlock *block) {
      return !exited.contains(block);
    }));
  };
  catchUnwinding(body, otherBlocks());
  for (BasicBlock *block : otherBlocks()) {
    Instruction *tailCall = block->getTerminatingMustTailCall();
    Instruction &last = tailCall != nullptr ? *tailCall : *block->getTerminator();
    if (isa<ResumeInst>(last) || (tailCall != nullptr && hasTimedCopies))
      code.exitOutOfLine(last);
    else if (isa<ReturnInst>(block->getTerminator()))
      code.exit(last);
  }
}

void hookLandings(llvm::Function &body, HookCode &code, Instruction &start) {
  SmallVector<CallBase *> returningTwice;
  SmallVector<CallBase *> catches;
  for (Instruction &instruction : instructions(body)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr)
      continue;
    if (call->hasFnAttr(Attribute::ReturnsTwice) ||
        call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp)
      returningTwice.push_back(call);
    else if (call->getCalledOperand()->getName() == "__cxa_begin_catch")
      catches.push_back(call);
  }

  for (CallBase *call : returningTwice) {
    const HookCode::Position position = code.savePosition(*call);
    HookCode::returnTo(after(*call), position);
  }
  if (catches.empty() || body.getName() == "__clang_call_terminate")
    return;
  const HookCode::Position position = code.savePosition(start);
  for (CallBase *call : catches)
    HookCode::returnTo(*call, position);
}

} // namespace tickwood
