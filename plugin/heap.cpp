#include "plugin/heap.h"

#include "common/abi/abi.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

bool defines(const Module &module, StringRef name) {
  const GlobalValue *value = module.getNamedValue(name);
  return value != nullptr && !value->isDeclaration();
}

/// Defines `name` to return what `target` does, for `leading` and then its own arguments.
llvm::Function *defineForwarder(Module &module, StringRef name, FunctionType *type,
                                FunctionCallee target, SmallVector<Value *> leading = {}) {
  llvm::Function *function = llvm::Function::Create(type, GlobalValue::WeakAnyLinkage, "", module);
  if (llvm::Function *declaration = module.getFunction(name)) {
    declaration->replaceAllUsesWith(function);
    declaration->eraseFromParent();
  }
  function->setName(name);
  function->setUWTableKind(UWTableKind::Default);
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
  append_range(leading, make_pointer_range(function->args()));
  CallInst *call = builder.CreateCall(target, leading);
  // dlsym looks at its return address.
  call->setTailCallKind(CallInst::TCK_NoTail);
  builder.CreateRet(type->getReturnType()->isVoidTy() ? nullptr : call);
  return function;
}

} // namespace

void interposeHeap(Module &module) {
  if (!defines(module, "main") || defines(module, "malloc"))
    return;
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  Type *size = builder.getInt64Ty();
  SmallVector<GlobalValue *> kept;
  const auto interpose = [&](StringRef name, Type *result, ArrayRef<Type *> parameters) {
    FunctionType *type = FunctionType::get(result, parameters, false);
    kept.push_back(
        defineForwarder(module, name, type,
                        module.getOrInsertFunction((abi::symbol::heapPrefix + name).str(), type)));
  };
  interpose("malloc", pointer, size);
  interpose("calloc", pointer, {size, size});
  interpose("realloc", pointer, {pointer, size});
  interpose("memalign", pointer, {size, size});
  interpose("aligned_alloc", pointer, {size, size});
  interpose("posix_memalign", builder.getInt32Ty(), {pointer, size, size});
  interpose("free", builder.getVoidTy(), pointer);

  Constant *nextObject = ConstantExpr::getIntToPtr(builder.getInt64(-1), pointer); // RTLD_NEXT
  kept.push_back(defineForwarder(
      module, abi::symbol::nextSymbol, FunctionType::get(pointer, pointer, false),
      module.getOrInsertFunction("dlsym", pointer, pointer, pointer), {nextObject}));
  // A static program has no next definition to find. Only the shared runtime has this symbol.
  kept.push_back(new GlobalVariable(
      module, pointer, /*isConstant=*/true, GlobalValue::PrivateLinkage,
      cast<Constant>(module.getOrInsertFunction(abi::symbol::heapNeedsDynamicLinking, pointer, size)
                         .getCallee())));
  appendToUsed(module, kept);
}

} // namespace tickwood
