#include "plugin/descriptors.h"

#include "common/abi/abi.h"
#include "common/text/hash.h"
#include "common/text/name_forms.h"
#include "common/text/text.h"
#include "plugin/marks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr int outsideUsersPriorities = 1;
constexpr StringRef hookedPrefix = "tickwood.hooked.";
constexpr StringRef foldedPrefix = "tickwood.folded.";

/// The members of abi::Descriptor, in order.
enum Field : std::uint8_t {
  CellOffset,
  Key,
  Id,
  Line,
  Signature,
  Symbol,
  File,
  NameStart,
  NameSize,
  Kind,
  Folded,
  Flags,
  Labels
};

StructType *descriptorType(LLVMContext &context) {
  Type *int8 = Type::getInt8Ty(context);
  Type *int32 = Type::getInt32Ty(context);
  static_assert(sizeof(abi::Descriptor) == 48 && offsetof(abi::Descriptor, labels) == 44);
  return StructType::get(int32, int32, Type::getInt64Ty(context), int32, int32, int32, int32, int32,
                         int32, int8, int8, int8, int32);
}

void shareWithinBinary(GlobalObject &object) {
  object.setVisibility(GlobalValue::HiddenVisibility);
  object.setComdat(object.getParent()->getOrInsertComdat(object.getName()));
}

/// Equal strings are one constant here, and one string once linked.
Constant *distanceToString(GlobalVariable &from, StringRef text) {
  Module &module = *from.getParent();
  Constant *bytes = ConstantDataArray::getString(module.getContext(), text);
  const std::string name = "tickwood.text." + utohexstr(stableHash(text));
  GlobalVariable *string = module.getNamedGlobal(name);
  if (string == nullptr) {
    string = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, bytes, name);
    string->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
    string->setAlignment(Align(1));
  }
  Type *int64 = Type::getInt64Ty(module.getContext());
  return ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(string, int64),
                                                     ConstantExpr::getPtrToInt(&from, int64)),
                                Type::getInt32Ty(module.getContext()));
}

std::uint8_t flagsOf(const Declarations &declarations) {
  return (declarations.hidden ? abi::Hidden : 0) | (declarations.isMark ? abi::IsMark : 0) |
         (declarations.keepsArguments ? abi::KeepsArguments : 0);
}

std::uint64_t integerField(const GlobalVariable &descriptor, Field field) {
  return cast<ConstantInt>(descriptor.getInitializer()->getAggregateElement(field))->getZExtValue();
}

StringRef stringField(const GlobalVariable &descriptor, Field field) {
  const User *expression = descriptor.getInitializer()->getAggregateElement(field);
  while (!isa<GlobalVariable>(expression))
    expression = cast<User>(expression->getOperand(0));
  return cast<ConstantDataArray>(cast<GlobalVariable>(expression)->getInitializer())
      ->getAsCString();
}

void emitAnnouncement(Module &module, StringRef runtimeSymbol,
                      void (*append)(Module &, llvm::Function *, int, Constant *)) {
  IRBuilder<> builder(module.getContext());
  const auto sectionBound = [&](StringRef prefix) {
    const std::string name = (prefix + abi::descriptorSection).str();
    auto *bound = cast<GlobalVariable>(module.getOrInsertGlobal(name, builder.getInt8Ty()));
    bound->setLinkage(GlobalValue::ExternalWeakLinkage); // A binary may have no descriptor.
    bound->setVisibility(GlobalValue::HiddenVisibility);
    return bound;
  };
  auto *function = llvm::Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), false), GlobalValue::LinkOnceODRLinkage, 0,
      runtimeSymbol + ".v" + Twine(abi::version), &module);
  shareWithinBinary(*function);
  function->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  builder.CreateCall(
      module.getOrInsertFunction(runtimeSymbol, builder.getVoidTy(), builder.getInt32Ty(),
                                 builder.getPtrTy(), builder.getPtrTy()),
      {builder.getInt32(abi::version), sectionBound("__start_"), sectionBound("__stop_")});
  builder.CreateRetVoid();
  append(module, function, outsideUsersPriorities, function);
}

} // namespace

GlobalVariable &emitDescriptor(Module &module, const Function &function,
                               const Declarations &declarations) {
  const std::string name =
      ((function.folded ? foldedPrefix : hookedPrefix) + utohexstr(function.id)).str();
  if (GlobalVariable *known = module.getNamedGlobal(name))
    return *known;
  StructType *type = descriptorType(module.getContext());
  // Nothing refers to the record of a folded function, so its linkage must keep it.
  auto &descriptor = *new GlobalVariable(module, type, /*isConstant=*/false,
                                         function.folded ? GlobalValue::WeakODRLinkage
                                                         : GlobalValue::LinkOnceODRLinkage,
                                         nullptr, name);
  shareWithinBinary(descriptor);
  descriptor.setSection(abi::descriptorSection);
  descriptor.setAlignment(Align(alignof(abi::Descriptor)));

  const std::string labels = declarations.stage + "\n" + declarations.eventClass;
  const std::size_t found = function.signature.find(function.name);
  const bool isPiece = found != std::string::npos;
  IRBuilder<> builder(module.getContext());
  descriptor.setInitializer(ConstantStruct::get(
      type, builder.getInt32(0), builder.getInt32(0), builder.getInt64(function.id),
      builder.getInt32(function.line), distanceToString(descriptor, function.signature),
      distanceToString(descriptor, function.symbol), distanceToString(descriptor, function.file),
      builder.getInt32(isPiece ? found : 0),
      builder.getInt32((isPiece ? function.name : function.signature).size()),
      builder.getInt8(static_cast<std::uint8_t>(function.kind)),
      builder.getInt8(function.folded ? 1 : 0), builder.getInt8(flagsOf(declarations)),
      labels.size() > 1 ? distanceToString(descriptor, labels) : builder.getInt32(0)));
  return descriptor;
}

void recordAsFolded(GlobalVariable &descriptor) {
  // Expression templates have thousands of trivial functions, with kilobytes of name each.
  const std::string name = shortName(
      stringField(descriptor, Signature)
          .substr(integerField(descriptor, NameStart), integerField(descriptor, NameSize)));
  emitDescriptor(*descriptor.getParent(),
                 {.id = integerField(descriptor, Id),
                  .name = name,
                  .signature = name,
                  .symbol = name,
                  .file = stringField(descriptor, File).str(),
                  .line = static_cast<std::uint32_t>(integerField(descriptor, Line)),
                  .folded = true});
}

void emitFilterUsage(Module &module, const Filter &filter, const std::string &matchedRules) {
  std::string rules;
  for (std::uint32_t rule = 0; rule < filter.ruleCount(); ++rule)
    rules += printable(filter.describeRule(rule)) + '\n';
  IRBuilder<> builder(module.getContext());
  auto *constructor = llvm::Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      abi::filterUsageSymbol + Twine(".here"), &module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  callRuntime(*builder.CreateRetVoid(), abi::filterUsageSymbol,
              {builder.getInt64(stableHash(rules)), builder.CreateGlobalString(rules),
               builder.CreateGlobalString(matchedRules)});
  appendToGlobalCtors(module, constructor, outsideUsersPriorities);
}

void emitRegistration(Module &module) {
  SmallVector<GlobalValue *> foldedRecords;
  for (GlobalVariable &global : module.globals())
    if (global.getName().starts_with(foldedPrefix))
      foldedRecords.push_back(&global);
  appendToUsed(module, foldedRecords);
  emitAnnouncement(module, abi::loadSymbol, appendToGlobalCtors);
  emitAnnouncement(module, abi::unloadSymbol, appendToGlobalDtors);
}

} // namespace tickwood
