#include "plugin/probes.h"

#include "plugin/llvm_compat.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ModRef.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Its value is the kind, as a digit, and then the number.
constexpr StringRef probeAttribute = "tickwood-probe";
constexpr StringRef opaqueName = "tickwood.probe";

static_assert(Probe::StoredBytes == static_cast<int>(abi::Quantity::StoredBytes));

llvm::Function *declareOpaque(Module &module) {
  if (llvm::Function *known = module.getFunction(opaqueName))
    return known;
  LLVMContext &context = module.getContext();
  llvm::Function *function = llvm::Function::Create(
      FunctionType::get(Type::getVoidTy(context), Type::getInt64Ty(context), false),
      GlobalValue::ExternalLinkage, opaqueName, module);
  function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly());
  for (const Attribute::AttrKind attribute :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree, Attribute::NoSync,
        Attribute::NoCallback})
    function->addFnAttr(attribute);
  function->addFnAttr("call-inline-cost", "0");
  return function;
}

} // namespace

void insertProbe(Probe probe, Instruction &before) {
  IRBuilder<> builder(&before);
  DISubprogram *scope = before.getFunction()->getSubprogram();
  const DILocation *location = before.getDebugLoc();
  // In a piece of a coroutine, `before` may have been inlined already.
  if (scope != nullptr &&
      (location == nullptr || (probe.kind == Probe::Calls && location->getInlinedAt() != nullptr)))
    builder.SetCurrentDebugLocation(
        DILocation::get(before.getContext(), scope->getScopeLine(), 0, scope));
  CallInst *call = builder.CreateCall(declareIntrinsic(*before.getModule(), Intrinsic::sideeffect));
  call->addFnAttr(Attribute::get(before.getContext(), probeAttribute,
                                 (Twine(unsigned{probe.kind}) + Twine(probe.value)).str()));
  // Merging two would merge their locations.
  call->setCannotMerge();
}

std::optional<Probe> probeOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  if (call == nullptr || !call->getAttributes().hasFnAttr(Attribute::NoMerge))
    return std::nullopt;
  const StringRef text = call->getAttributes().getFnAttr(probeAttribute).getValueAsString();
  if (text.empty())
    return std::nullopt;
  Probe probe{.kind = static_cast<Probe::Kind>(text.front() - '0')};
  text.drop_front().getAsInteger(10, probe.value);
  return probe;
}

SmallVector<CallInst *> probesIn(llvm::Function &function) {
  SmallVector<CallInst *> probes;
  for (Instruction &instruction : instructions(function))
    if (probeOf(instruction))
      probes.push_back(cast<CallInst>(&instruction));
  return probes;
}

void insertRepeated(const CallInst &probe, Value &times, Instruction &before) {
  IRBuilder<> builder(&before);
  Value *amount = builder.CreateZExt(&times, builder.getInt64Ty());
  if (Value *already = timesOf(probe))
    amount = builder.CreateMul(amount, already);
  CallInst *call = builder.CreateCall(declareOpaque(*before.getModule()), amount);
  call->setAttributes(
      AttributeList::get(before.getContext(), probe.getAttributes().getFnAttrs(), {}, {}));
  call->setDebugLoc(probe.getDebugLoc());
}

void insertProbe(Probe probe, Value &times, Instruction &before) {
  insertProbe(probe, before);
  auto &once = cast<CallInst>(*before.getPrevNode());
  insertRepeated(once, times, before);
  once.eraseFromParent();
}

void makeOpaque(CallInst &probe) {
  if (!probe.arg_empty())
    return;
  insertRepeated(probe, *ConstantInt::get(Type::getInt64Ty(probe.getContext()), 1), probe);
  probe.eraseFromParent();
}

Value *timesOf(const CallInst &probe) {
  Value *times = probe.arg_empty() ? nullptr : probe.getArgOperand(0);
  const auto *constant = dyn_cast_if_present<ConstantInt>(times);
  return constant != nullptr && constant->isOne() ? nullptr : times;
}

void eraseProbeDeclaration(Module &module) {
  if (llvm::Function *declaration = module.getFunction(opaqueName))
    declaration->eraseFromParent();
}

bool endsRun(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || call->isInlineAsm())
    return false;
  // Many targets' intrinsics do not say that they return.
  if (call->getIntrinsicID() != Intrinsic::not_intrinsic)
    return call->doesNotReturn() || call->getIntrinsicID() == Intrinsic::eh_sjlj_setjmp;
  return !(call->willReturn() && call->doesNotThrow()) &&
         !call->hasFnAttr("vector-function-abi-variant");
}

void callRuntime(Instruction &before, StringRef symbol, ArrayRef<Value *> arguments) {
  IRBuilder<> builder(&before);
  FunctionType *type = FunctionType::get(
      builder.getVoidTy(), map_to_vector(arguments, [](Value *value) { return value->getType(); }),
      false);
  FunctionCallee callee = before.getModule()->getOrInsertFunction(symbol, type);
  // Bound at load time, since the call may come before lazy binding works.
  cast<llvm::Function>(callee.getCallee())->addFnAttr(Attribute::NonLazyBind);
  builder.CreateCall(callee, arguments)->setDoesNotThrow();
}

Instruction &startOfBody(llvm::Function &function) {
  return *function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
}

} // namespace tickwood
