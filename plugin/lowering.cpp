#include "common/abi/abi.h"
#include "plugin/frames.h"
#include "plugin/marks.h"
#include "plugin/passes.h"
#include "plugin/pinning.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Replaces one mark with the code that common/abi/abi.h shows.
class HookBuilder {
public:
  explicit HookBuilder(CallInst &mark) : mark(mark), module(*mark.getModule()), builder(&mark) {}

  Value *enter() {
    Value *descriptor = mark.getArgOperand(0);
    Value *position = thread();
    Value *caller = load(pointer(), position, offsetof(abi::ThreadPosition, cursor), Watched);
    Value *offset = load(builder.getInt32Ty(), descriptor, offsetof(abi::Descriptor, cellOffset));
    Value *cell = builder.CreatePtrAdd(caller, builder.CreateZExt(offset, builder.getInt64Ty()));
    Value *row = load(pointer(), cell, offsetof(abi::CallCell, strip));
    AllocaInst *variable =
        isUnoptimised() ? IRBuilder<>(&mark.getFunction()->front().front()).CreateAlloca(pointer())
                        : nullptr;
    if (variable != nullptr)
      store(caller, variable, 0);
    const auto [fast, slow] = branch(builder.CreateICmpEQ(row, caller));

    // The cursor moves first, so that a signal handler cannot reach the count being changed.
    builder.SetInsertPoint(fast);
    store(load(pointer(), cell, offsetof(abi::CallCell, calleesStrip)),
          isUnoptimised() ? thread() : position, offsetof(abi::ThreadPosition, cursor));
    Value *calls = load(builder.getInt64Ty(), cell, offsetof(abi::CallCell, calls), Watched);
    store(builder.CreateAdd(calls, builder.getInt64(1)), cell, offsetof(abi::CallCell, calls));

    builder.SetInsertPoint(slow);
    Value *timedToken = callPreserving(abi::enterSymbol, descriptor);

    if (variable != nullptr) {
      store(timedToken, variable, 0);
      for (Use &use : make_early_inc_range(mark.uses())) {
        builder.SetInsertPoint(cast<Instruction>(use.getUser()));
        use = load(pointer(), variable, 0);
      }
      return nullptr;
    }
    builder.SetInsertPoint(&mark);
    PHINode *token = builder.CreatePHI(pointer(), 2, "tickwood.token");
    token->addIncoming(caller, fast->getParent());
    token->addIncoming(timedToken, slow->getParent());
    return token;
  }

  void exit() {
    Value *token = mark.getArgOperand(1);
    Value *isTimed =
        builder.CreateAnd(builder.CreatePtrToInt(token, builder.getInt64Ty()), abi::timedBit);
    const auto [fast, slow] = branch(builder.CreateIsNull(isTimed));
    builder.SetInsertPoint(fast);
    store(token, thread(), offsetof(abi::ThreadPosition, cursor));
    builder.SetInsertPoint(slow);
    callPreserving(abi::exitSymbol, token);
  }

  // The runtime does the whole job if asked, and the call alone is less code.
  Value *enterOutOfLine() { return callPreserving(abi::enterSymbol, mark.getArgOperand(0)); }
  void exitOutOfLine() { callPreserving(abi::exitSymbol, mark.getArgOperand(1)); }

  Value *save() {
    Value *position = thread();
    Value *cursor = load(pointer(), position, offsetof(abi::ThreadPosition, cursor), Watched);
    Value *frame =
        load(pointer(), position, offsetof(abi::ThreadPosition, innermostTimedFrame), Watched);
    return builder.CreateInsertValue(
        builder.CreateInsertValue(PoisonValue::get(mark.getType()), cursor, 0), frame, 1);
  }

  Value *isRecursive() {
    // A thread that is in the runtime ignores hooks, and may have no path.
    Value *path = load(
        pointer(), load(pointer(), thread(), offsetof(abi::ThreadPosition, cursor), Watched), 0);
    Value *readable = builder.CreateSelect(builder.CreateIsNull(path), mark.getArgOperand(0), path);
    return builder.CreateIsNotNull(
        load(builder.getInt8Ty(), readable, offsetof(abi::PathHeader, isRecursive)));
  }

  void returnTo() {
    Value *position = mark.getArgOperand(0);
    callRuntime(mark, abi::returnToSymbol,
                {builder.CreateExtractValue(position, 0), builder.CreateExtractValue(position, 1)});
  }

  void addFlops() {
    Value *row = load(pointer(), thread(), offsetof(abi::ThreadPosition, cursor), Watched);
    Value *path = load(pointer(), row, 0);
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(path), &mark, /*Unreachable=*/false,
                                  MDBuilder(module.getContext()).createLikelyBranchWeights()));
    Value *flops = load(builder.getInt64Ty(), path, offsetof(abi::PathHeader, flops), Watched);
    store(builder.CreateAdd(flops, mark.getArgOperand(0)), path, offsetof(abi::PathHeader, flops));
  }

private:
  Type *pointer() { return builder.getPtrTy(); }

  bool isX86() const { return Triple(module.getTargetTriple()).isX86(); }

  /// Unoptimised code gives every value that crosses a block a stack slot of its own, which would
  /// make deep recursion overflow much sooner.
  bool isUnoptimised() const { return mark.getFunction()->hasOptNone(); }

  CallInst *assembly(const Twine &text, StringRef constraints, ArrayRef<Value *> arguments = {}) {
    const SmallVector<Type *> parameters(arguments.size(), pointer());
    CallInst *call =
        builder.CreateCall(InlineAsm::get(FunctionType::get(pointer(), parameters, false),
                                          text.str(), constraints, /*hasSideEffects=*/true),
                           arguments);
    call->setDoesNotThrow();
    return call;
  }

  Value *thread() {
    // The back end would keep the thread pointer across calls, in which a fiber can change threads.
    if (!isX86()) {
      const std::string symbol(abi::threadSymbol);
      return assembly("adrp $0, :gottprel:" + symbol + "\nldr $0, [$0, #:gottprel_lo12:" + symbol +
                          "]\nmrs x16, tpidr_el0\nadd $0, $0, x16",
                      "=&r,~{x16}");
    }
    auto *variable = cast<GlobalVariable>(
        module.getOrInsertGlobal(abi::threadSymbol, StructType::get(pointer(), pointer())));
    variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
    return builder.CreateThreadLocalAddress(variable);
  }

  /// The sampler and signal handlers watch some words, and all that a hook stores.
  enum Access : bool { Plain, Watched };

  Value *load(Type *type, Value *base, std::size_t offset, Access access = Plain) {
    return hideFromSanitizers(builder.CreateLoad(type, address(base, offset), access == Watched));
  }

  void store(Value *value, Value *base, std::size_t offset) {
    hideFromSanitizers(builder.CreateStore(value, address(base, offset), /*isVolatile=*/true));
  }

  Value *address(Value *base, std::size_t offset) {
    return offset == 0 ? base : builder.CreateConstGEP1_64(builder.getInt8Ty(), base, offset);
  }

  static Value *hideFromSanitizers(Instruction *access) {
    access->setNoSanitizeMetadata();
    return access;
  }

  /// Returns the ends of the likely and the unlikely block.
  std::pair<Instruction *, Instruction *> branch(Value *isFast) {
    Instruction *fast = nullptr;
    Instruction *slow = nullptr;
    SplitBlockAndInsertIfThenElse(isFast, &mark, &fast, &slow,
                                  MDBuilder(module.getContext()).createLikelyBranchWeights());
    return {fast, slow};
  }

  Value *callPreserving(StringRef symbol, Value *argument) {
    // Hidden from the back end, the call leaves a leaf function without a stack frame.
    if (isX86()) {
      mark.getFunction()->addFnAttr(Attribute::NoRedZone);
      return assembly("callq *" + symbol + "@GOTPCREL(%rip)", "={r11},0,~{memory},~{flags}",
                      argument);
    }
    auto *hook =
        cast<llvm::Function>(module.getOrInsertFunction(symbol, pointer(), pointer()).getCallee());
    hook->setCallingConv(CallingConv::PreserveAll);
    hook->setDoesNotThrow();
    // The lazy binder does not preserve registers, so the call goes through the GOT.
    hook->addFnAttr(Attribute::NonLazyBind);
    CallInst *call = builder.CreateCall(hook, argument);
    call->setCallingConv(CallingConv::PreserveAll);
    return call;
  }

  CallInst &mark;
  Module &module;
  IRBuilder<> builder;
};

Value *lower(CallInst &mark, Mark kind, bool isUnwinding) {
  HookBuilder builder(mark);
  switch (kind) {
  case Mark::Enter:
    return isUnwinding ? builder.enterOutOfLine() : builder.enter();
  case Mark::Save:
    return builder.save();
  case Mark::IsRecursive:
    return builder.isRecursive();
  case Mark::Exit:
  case Mark::Unwind:
    if (isUnwinding || kind == Mark::Unwind)
      builder.exitOutOfLine();
    else
      builder.exit();
    break;
  case Mark::ReturnTo:
    builder.returnTo();
    break;
  case Mark::Flops:
    builder.addFlops();
    break;
  case Mark::Fence:
    llvm_unreachable("fences are removed first");
  }
  return nullptr;
}

/// Hooks write memory, whatever a function and its callers were known to do while they were marks.
void dropPurityClaims(llvm::Function &function) {
  SmallVector<llvm::Function *> pending{&function};
  while (!pending.empty()) {
    llvm::Function *impure = pending.pop_back_val();
    if (!impure->hasFnAttribute(Attribute::Memory))
      continue;
    impure->removeFnAttr(Attribute::Memory);
    impure->removeFnAttr(Attribute::Speculatable);
    for (User *user : impure->users())
      if (auto *call = dyn_cast<CallBase>(user)) {
        call->removeFnAttr(Attribute::Memory);
        pending.push_back(call->getFunction());
      }
  }
}

/// Those that only an exception reaches, on its way out. Destructors are inlined there many times
/// over.
SmallPtrSet<CallInst *, 8> marksInCleanups(llvm::Function &function, ArrayRef<CallInst *> marks) {
  df_iterator_default_set<const BasicBlock *> ordinary;
  for (const BasicBlock &block : function)
    if (block.isLandingPad())
      ordinary.insert(&block);
  const BasicBlock *entry = &function.getEntryBlock();
  for (const BasicBlock *block : depth_first_ext(entry, ordinary))
    std::ignore = block;
  const auto returning = returningBlocks(function);
  SmallPtrSet<CallInst *, 8> found;
  for (CallInst *mark : marks)
    if (const BasicBlock *block = mark->getParent();
        (block->isLandingPad() || !ordinary.contains(block)) && !returning.contains(block))
      found.insert(mark);
  return found;
}

/// Splitting the entry block would turn the variables after the split into dynamic allocations.
void gatherAllocas(BasicBlock &entry) {
  const BasicBlock::iterator body = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(body, entry.end())))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable != nullptr && variable->isStaticAlloca())
      variable->moveBefore(entry, body);
}

} // namespace

void lowerMarks(llvm::Function &function, const TargetTransformInfo &targetInfo) {
  removeFences(function);
  const SmallVector<CallInst *> marks = marksIn(function);
  if (marks.empty())
    return;
  pinResults(function, marks, targetInfo);
  dropPurityClaims(function);
  gatherAllocas(function.getEntryBlock());
  const SmallPtrSet<CallInst *, 8> unwinding = marksInCleanups(function, marks);
  for (CallInst *mark : reverse(marks)) {
    if (const std::optional<Mark> kind = markOf(*mark))
      if (Value *result = lower(*mark, *kind, unwinding.contains(mark)))
        mark->replaceAllUsesWith(result);
    mark->eraseFromParent();
  }
}

} // namespace tickwood
