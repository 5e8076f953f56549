#include "plugin/objects.h"

#include "plugin/identity.h"
#include "plugin/probes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Unoptimised code keeps its arguments in variables.
bool isThis(const Value *value, const llvm::Function &function) {
  const Argument *self = function.getArg(0);
  const auto *load = dyn_cast<LoadInst>(value);
  return value == self || (load != nullptr && any_of(self->users(), [&](const User *user) {
                             return getLoadStorePointerOperand(user) == load->getPointerOperand();
                           }));
}

bool delegates(const llvm::Function &constructor, const std::string &name) {
  return any_of(instructions(constructor), [&](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && call->arg_size() > 0 && isThis(call->getArgOperand(0), constructor) &&
           constructorName(call->getCalledOperand()->getName()) == name;
  });
}

std::uint64_t sizeOfClass(const llvm::Function &constructor) {
  return alignTo(constructor.getParamDereferenceableBytes(0),
                 constructor.getParamAlign(0).valueOrOne());
}

/// A C type's size is that of the first block of constant size that its creator allocates.
std::uint64_t sizeOfFirstAllocation(const llvm::Function &creator) {
  for (const Instruction &instruction : instructions(creator)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || !call->hasFnAttr(Attribute::AllocSize))
      continue;
    const auto factor = [&](std::optional<unsigned> index) -> std::uint64_t {
      const auto *constant = index ? dyn_cast<ConstantInt>(call->getArgOperand(*index)) : nullptr;
      return constant != nullptr ? constant->getZExtValue() : static_cast<std::uint64_t>(!index);
    };
    const auto [size, count] = call->getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
    if (const std::uint64_t bytes = factor(size) * factor(count); bytes != 0)
      return bytes;
  }
  return 0;
}

/// An abi::ObjectSite.
Constant *emitSite(Instruction &before, StringRef type, std::uint64_t size) {
  IRBuilder<> builder(&before);
  Constant *site =
      ConstantStruct::getAnon({Constant::getNullValue(builder.getPtrTy()),
                               builder.CreateGlobalString(type), builder.getInt64(size)});
  return new GlobalVariable(*before.getModule(), site->getType(), /*isConstant=*/false,
                            GlobalValue::PrivateLinkage, site, "tickwood.objects");
}

/// A null pointer is no object: a creation that failed, or a destruction of nothing.
void count(Instruction &before, Constant *site, int change, Value *object) {
  IRBuilder<> builder(&before);
  Value *amount = builder.getInt32(change);
  if (object != nullptr && object->getType()->isPointerTy())
    amount = builder.CreateSelect(builder.CreateIsNull(object), builder.getInt32(0), amount);
  callRuntime(before, abi::symbol::object, {site, amount});
}

} // namespace

void countObjects(llvm::Function &function, const Declarations &declarations) {
  if (!declarations.destroys.empty()) {
    Instruction &start = startOfBody(function);
    count(start, emitSite(start, declarations.destroys, 0), -1,
          function.arg_size() == 1 ? function.getArg(0) : nullptr);
  }
  if (declarations.creates.empty())
    return;
  const std::string name = constructorName(function.getName());
  if (!name.empty() && delegates(function, name))
    return;
  Constant *site = emitSite(startOfBody(function), declarations.creates,
                            name.empty() ? sizeOfFirstAllocation(function) : sizeOfClass(function));
  for (BasicBlock &block : function)
    if (CallInst *tailCall = block.getTerminatingMustTailCall())
      count(*tailCall, site, 1, nullptr);
    else if (auto *returning = dyn_cast<ReturnInst>(block.getTerminator()))
      count(*returning, site, 1, returning->getReturnValue());
}

} // namespace tickwood
