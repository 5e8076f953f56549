#include "plugin/marks.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ModRef.h>

#include <array>

namespace tickwood {
namespace {

using namespace llvm;

constexpr std::array<StringRef, 8> markNames{
    "tickwood.enter",     "tickwood.exit",         "tickwood.unwind", "tickwood.save",
    "tickwood.return_to", "tickwood.is_recursive", "tickwood.flops",  "tickwood.fence"};

Type *resultType(Mark mark, IRBuilder<> &builder) {
  if (mark == Mark::Enter)
    return builder.getPtrTy();
  if (mark == Mark::IsRecursive || mark == Mark::Fence)
    return builder.getInt1Ty();
  if (mark == Mark::Save)
    return StructType::get(builder.getPtrTy(), builder.getPtrTy());
  return builder.getVoidTy();
}

FunctionType *typeOfCall(Type *result, ArrayRef<Value *> arguments) {
  return FunctionType::get(
      result, map_to_vector(arguments, [](Value *value) { return value->getType(); }), false);
}

llvm::Function *declare(Mark mark, IRBuilder<> &builder, ArrayRef<Value *> arguments) {
  Module &module = *builder.GetInsertBlock()->getModule();
  const StringRef name = markNames[static_cast<std::size_t>(mark)];
  if (llvm::Function *known = module.getFunction(name))
    return known;
  llvm::Function *function = llvm::Function::Create(
      typeOfCall(resultType(mark, builder), arguments), GlobalValue::ExternalLinkage, name, module);
  function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly(
      mark == Mark::Save ? ModRefInfo::Ref : ModRefInfo::ModRef));
  // NoMerge keeps the descriptor a constant where two branches start or end alike.
  for (const Attribute::AttrKind attribute :
       {Attribute::NoUnwind, Attribute::WillReturn, Attribute::NoFree, Attribute::NoSync,
        Attribute::NoCallback, Attribute::NoMerge})
    function->addFnAttr(attribute);
  function->addFnAttr("call-inline-cost", "0");
  return function;
}

} // namespace

CallInst *insertMark(Mark mark, Instruction &before, ArrayRef<Value *> arguments) {
  IRBuilder<> builder(&before);
  DISubprogram *scope = before.getFunction()->getSubprogram();
  if (scope != nullptr && (mark == Mark::Enter || !before.getDebugLoc()))
    builder.SetCurrentDebugLocation(
        DILocation::get(before.getContext(), scope->getScopeLine(), 0, scope));
  return builder.CreateCall(declare(mark, builder, arguments), arguments);
}

void callRuntime(Instruction &before, StringRef symbol, ArrayRef<Value *> arguments) {
  IRBuilder<> builder(&before);
  FunctionCallee callee =
      before.getModule()->getOrInsertFunction(symbol, typeOfCall(builder.getVoidTy(), arguments));
  // Bound at load time, since the call may come before lazy binding works.
  cast<llvm::Function>(callee.getCallee())->addFnAttr(Attribute::NonLazyBind);
  builder.CreateCall(callee, arguments)->setDoesNotThrow();
}

std::optional<Mark> markOf(const Value &value) {
  const auto *call = dyn_cast<CallInst>(&value);
  const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr)
    return std::nullopt;
  const auto *found = find(markNames, callee->getName());
  if (found == markNames.end())
    return std::nullopt;
  return static_cast<Mark>(found - markNames.begin());
}

SmallVector<CallInst *> marksIn(llvm::Function &function) {
  SmallVector<CallInst *> marks;
  for (Instruction &instruction : instructions(function))
    if (markOf(instruction))
      marks.push_back(cast<CallInst>(&instruction));
  return marks;
}

void eraseMarkDeclarations(Module &module) {
  for (const StringRef name : markNames)
    if (llvm::Function *declaration = module.getFunction(name))
      declaration->eraseFromParent();
}

} // namespace tickwood
