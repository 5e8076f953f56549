#include "plugin/hook_code.h"

#include "common/abi/abi.h"
#include "plugin/probes.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tickwood {

using namespace llvm;

namespace {

constexpr std::int64_t cursorOffset = offsetof(abi::ThreadPosition, cursor);

/// A jump to a hook. The linker's own would spoil registers as it binds, and an indirect call in
/// each body would be more than the processor can predict.
llvm::Function &relayTo(StringRef hook, Module &module) {
  const std::string name = (hook + ".relay").str();
  if (llvm::Function *known = module.getFunction(name))
    return *known;
  IRBuilder<> builder(module.getContext());
  FunctionType *type = FunctionType::get(builder.getVoidTy(), false);
  llvm::Function &relay = *llvm::Function::Create(type, GlobalValue::PrivateLinkage, name, module);
  for (const auto attribute : {Attribute::Naked, Attribute::NoUnwind, Attribute::MinSize,
                               Attribute::OptimizeForSize, Attribute::NoInline})
    relay.addFnAttr(attribute);
  relay.setUWTableKind(UWTableKind::Async);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &relay));
  builder.CreateCall(InlineAsm::get(type, ("jmpq *" + hook + "@GOTPCREL(%rip)").str(), "",
                                    /*hasSideEffects=*/true));
  builder.CreateUnreachable();
  return relay;
}

} // namespace

void HookCode::enter(Instruction &at, Constant &descriptor, bool usesBlock) {
  Type *pointer = builder.getPtrTy();
  Type *word = builder.getInt64Ty();
  builder.SetInsertPoint(&at);
  Value *position = thread();
  Value *caller = load(pointer, position, cursorOffset, Watched);
  Value *offset = load(builder.getInt32Ty(), &descriptor, offsetof(abi::Descriptor, cellOffset));
  Value *cell = builder.CreatePtrAdd(caller, builder.CreateZExt(offset, word));
  Value *owner = load(pointer, cell, offsetof(abi::CallCell, strip));
  // Unoptimised code gives every value that crosses a block a stack slot of its own, which would
  // make deep recursion overflow much sooner.
  const bool isOptimised = !body.hasOptNone();
  if (!isOptimised) {
    tokenValue = IRBuilder<>(&body.front().front()).CreateAlloca(pointer);
    store(caller, tokenValue, 0);
  }
  const auto [fast, slow] = branch(builder.CreateICmpEQ(owner, caller));

  builder.SetInsertPoint(fast);
  Value *fastStrip = load(pointer, cell, offsetof(abi::CallCell, calleesStrip));
  Value *fastBlock =
      usesBlock ? load(pointer, cell, offsetof(abi::CallCell, calleesBlock)) : nullptr;
  store(fastStrip, isOptimised ? position : thread(), cursorOffset);
  Value *calls = load(word, cell, offsetof(abi::CallCell, calls), Watched);
  store(builder.CreateAdd(calls, builder.getInt64(1)), cell, offsetof(abi::CallCell, calls));

  builder.SetInsertPoint(slow);
  Value *slowToken = callPreserving(abi::symbol::enter, &descriptor);
  Value *slowBlock = nullptr;
  if (usesBlock) {
    Value *strip = load(pointer, thread(), cursorOffset, Watched);
    slowBlock = builder.CreatePtrAdd(strip, load(word, strip, offsetof(abi::Strip, blockDistance)));
  }
  if (!isOptimised)
    store(slowToken, tokenValue, 0);

  builder.SetInsertPoint(&at);
  const auto either = [&](Value *ifFast, Value *ifSlow, const Twine &name) {
    PHINode *phi = builder.CreatePHI(pointer, 2, name);
    phi->addIncoming(ifFast, fast->getParent());
    phi->addIncoming(ifSlow, slow->getParent());
    return phi;
  };
  if (isOptimised)
    tokenValue = either(caller, slowToken, "tickwood.token");
  if (usesBlock)
    block = either(fastBlock, slowBlock, "tickwood.block");
}

void HookCode::exit(Instruction &at) {
  builder.SetInsertPoint(&at);
  Value *kept = token();
  Value *isTimed =
      builder.CreateAnd(builder.CreatePtrToInt(kept, builder.getInt64Ty()), abi::timedBit);
  const auto [fast, slow] = branch(builder.CreateIsNull(isTimed));
  builder.SetInsertPoint(fast);
  store(token(), thread(), cursorOffset);
  builder.SetInsertPoint(slow);
  callPreserving(abi::symbol::exit, token());
}

void HookCode::exitOutOfLine(Instruction &at) {
  builder.SetInsertPoint(&at);
  callPreserving(abi::symbol::exit, token());
}

void HookCode::exitIfInCycle(Instruction &at, BasicBlock &tailCall) {
  LLVMContext &context = body.getContext();
  Type *word = builder.getInt64Ty();
  builder.SetInsertPoint(&at);
  MDNode *name = MDNode::get(context, MDString::get(context, isX86() ? "rsp" : "sp"));
  Value *stack = builder.CreateIntrinsic(Intrinsic::read_register, {word},
                                         {MetadataAsValue::get(context, name)});
  ifUnlikely(builder.CreateICmpULT(
      stack, load(word, thread(), offsetof(abi::ThreadPosition, stackLimit))));
  Value *answer = builder.CreatePtrToInt(callPreserving(abi::symbol::exitIfInCycle, token()), word);
  builder.CreateCondBr(builder.CreateICmpEQ(answer, builder.getInt64(abi::symbol::tookExit)),
                       &tailCall, at.getParent());
  builder.GetInsertPoint()->eraseFromParent();
}

void HookCode::count(Instruction &at, std::uint32_t counter, Value *amount) {
  builder.SetInsertPoint(&at);
  Value *address = inBlock(abi::counterOffset(counter));
  store(builder.CreateAdd(load(builder.getInt64Ty(), address, 0),
                          amount != nullptr ? amount : builder.getInt64(1)),
        address, 0, Plain);
}

void HookCode::moveCursor(Instruction &at, std::uint32_t site) {
  builder.SetInsertPoint(&at);
  Value *distance = load(builder.getInt64Ty(), inBlock(abi::siteOffset(site)),
                         offsetof(abi::Site, distance), Watched);
  store(builder.CreatePtrAdd(block, distance), thread(), cursorOffset);
}

void HookCode::tellOfCopy(Instruction &at, std::uint32_t site, StringRef symbol) {
  builder.SetInsertPoint(&at);
  ifUnlikely(builder.CreateIsNull(load(builder.getInt8Ty(), inBlock(abi::siteOffset(site)),
                                       offsetof(abi::Site, isCountedOnly))));
  callPreserving(symbol, inBlock(abi::siteOffset(site)));
}

HookCode::Position HookCode::savePosition(Instruction &at) {
  builder.SetInsertPoint(&at);
  Value *position = thread();
  return {load(builder.getPtrTy(), position, cursorOffset, Watched),
          load(builder.getPtrTy(), position, offsetof(abi::ThreadPosition, innermostTimedFrame),
               Watched)};
}

void HookCode::returnTo(Instruction &at, const Position &position) {
  callRuntime(at, abi::symbol::returnTo, position);
}

Value *HookCode::thread() {
  // The back end would keep the thread pointer across calls, in which a fiber can change threads.
  if (!isX86()) {
    const std::string symbol(abi::symbol::thread);
    return assembly("adrp $0, :gottprel:" + symbol + "\nldr $0, [$0, #:gottprel_lo12:" + symbol +
                        "]\nmrs x16, tpidr_el0\nadd $0, $0, x16",
                    "=&r,~{x16}");
  }
  auto *variable = cast<GlobalVariable>(body.getParent()->getOrInsertGlobal(
      abi::symbol::thread, ArrayType::get(builder.getInt8Ty(), sizeof(abi::ThreadPosition))));
  variable->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
  return builder.CreateThreadLocalAddress(variable);
}

Value *HookCode::token() {
  return isa<AllocaInst>(tokenValue) ? load(builder.getPtrTy(), tokenValue, 0) : tokenValue;
}

Value *HookCode::inBlock(std::int64_t offset) { return offsetBy(block, offset); }

Value *HookCode::load(Type *type, Value *base, std::int64_t offset, Access access) {
  LoadInst *loaded = builder.CreateLoad(type, offsetBy(base, offset), access == Watched);
  loaded->setNoSanitizeMetadata();
  return loaded;
}

void HookCode::store(Value *value, Value *base, std::int64_t offset, Access access) {
  builder.CreateStore(value, offsetBy(base, offset), access == Watched)->setNoSanitizeMetadata();
}

Value *HookCode::offsetBy(Value *base, std::int64_t offset) {
  return offset == 0 ? base : builder.CreatePtrAdd(base, builder.getInt64(offset));
}

std::pair<Instruction *, Instruction *> HookCode::branch(Value *isFast) {
  Instruction *fast = nullptr;
  Instruction *slow = nullptr;
  SplitBlockAndInsertIfThenElse(isFast, builder.GetInsertPoint(), &fast, &slow,
                                MDBuilder(body.getContext()).createLikelyBranchWeights());
  return {fast, slow};
}

void HookCode::ifUnlikely(Value *condition) {
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), /*Unreachable=*/false,
                                MDBuilder(body.getContext()).createUnlikelyBranchWeights()));
}

Value *HookCode::callPreserving(StringRef symbol, Value *argument) {
  // Hidden from the back end, the call leaves a leaf function without a stack frame.
  if (isX86()) {
    body.addFnAttr(Attribute::NoRedZone);
    return assembly("callq ${2:P}", "={r11},0,X,~{memory},~{flags}",
                    {argument, &relayTo(symbol, *body.getParent())});
  }
  auto *hook =
      cast<llvm::Function>(body.getParent()
                               ->getOrInsertFunction(symbol, builder.getPtrTy(), builder.getPtrTy())
                               .getCallee());
  hook->setCallingConv(CallingConv::PreserveAll);
  hook->setDoesNotThrow();
  // The lazy binder does not preserve registers, so the call goes through the GOT.
  hook->addFnAttr(Attribute::NonLazyBind);
  CallInst *call = builder.CreateCall(hook, argument);
  call->setCallingConv(CallingConv::PreserveAll);
  return call;
}

Value *HookCode::assembly(const Twine &text, StringRef constraints, ArrayRef<Value *> arguments) {
  const SmallVector<Type *> parameters(arguments.size(), builder.getPtrTy());
  CallInst *call =
      builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getPtrTy(), parameters, false),
                                        text.str(), constraints, /*hasSideEffects=*/true),
                         arguments);
  call->setDoesNotThrow();
  return call;
}

bool HookCode::isX86() const { return Triple(body.getParent()->getTargetTriple()).isX86(); }

} // namespace tickwood
