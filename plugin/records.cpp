#include "plugin/records.h"

#include "common/abi/abi.h"
#include "common/text/hash.h"
#include "common/text/name_forms.h"
#include "common/text/text.h"
#include "plugin/abi_data.h"
#include "plugin/identity.h"
#include "plugin/probes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr int outsideUsersPriorities = 1;
constexpr std::size_t longestFoldedName = 200;

std::string nameOfRecord(std::uint64_t id, bool isFolded) {
  return (isFolded ? "tickwood.folded." : "tickwood.counted.") + utohexstr(id);
}

void shareWithinBinary(GlobalObject &object) {
  object.setVisibility(GlobalValue::HiddenVisibility);
  object.setComdat(object.getParent()->getOrInsertComdat(object.getName()));
}

/// Equal strings are one constant here, and one string once linked.
Constant *constantText(Module &module, StringRef text) {
  const std::string name = "tickwood.text." + utohexstr(stableHash(text));
  if (GlobalVariable *known = module.getNamedGlobal(name))
    return known;
  Constant *bytes = ConstantDataArray::getString(module.getContext(), text);
  auto *string = new GlobalVariable(module, bytes->getType(), /*isConstant=*/true,
                                    GlobalValue::PrivateLinkage, bytes, name);
  string->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  string->setAlignment(Align(1));
  keepNear(*string);
  return string;
}

std::uint8_t flagsOf(const Function &function, const Declarations &declarations) {
  return (function.folded ? abi::Folded : 0) | (declarations.hidden ? abi::Hidden : 0) |
         (declarations.isMark ? abi::IsMark : 0) |
         (declarations.keepsArguments ? abi::KeepsArguments : 0);
}

void emitAnnouncement(Module &module, StringRef runtimeSymbol,
                      void (*append)(Module &, llvm::Function *, int, Constant *)) {
  IRBuilder<> builder(module.getContext());
  const auto sectionBound = [&](StringRef prefix) {
    const std::string name = (prefix + abi::recordSection).str();
    auto *bound = cast<GlobalVariable>(module.getOrInsertGlobal(name, builder.getInt8Ty()));
    bound->setLinkage(GlobalValue::ExternalWeakLinkage); // A binary may have no record.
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

void emitRecord(Module &module, const Function &function, const Declarations &declarations) {
  using Record = abi::FunctionRecord;
  const std::string name = nameOfRecord(function.id, function.folded);
  if (module.getNamedGlobal(name) != nullptr)
    return;
  const std::size_t found = function.signature.find(function.name);
  const bool isPiece = found != std::string::npos;
  AbiData data;
  data.append(Record{
      .id = function.id,
      .line = function.line,
      .nameStart = static_cast<std::uint32_t>(isPiece ? found : 0),
      .nameSize = static_cast<std::uint32_t>((isPiece ? function.name : function.signature).size()),
      .kind = function.kind,
      .flags = flagsOf(function, declarations),
      .fingerprint = function.fingerprint});
  data.point(offsetof(Record, signature), constantText(module, function.signature));
  data.point(offsetof(Record, symbol), constantText(module, function.symbol));
  data.point(offsetof(Record, file), constantText(module, recordedPath(function.file)));
  if (const std::string labels = declarations.stage + "\n" + declarations.eventClass;
      labels.size() > 1)
    data.point(offsetof(Record, labels), constantText(module, labels));

  GlobalVariable &record = data.emit(module, name);
  record.setLinkage(GlobalValue::WeakODRLinkage);
  shareWithinBinary(record);
  record.setSection(abi::recordSection);
  record.setAlignment(Align(alignof(Record)));
}

void emitFoldedRecord(Module &module, const Function &function, const Declarations &declarations) {
  // Expression templates have thousands of trivial functions, with kilobytes of name each.
  const std::string name =
      function.name.size() <= longestFoldedName ? function.name : shortName(function.name);
  emitRecord(module,
             {.id = function.id,
              .name = name,
              .signature = name,
              .symbol = name,
              .file = function.file,
              .line = function.line,
              .folded = true,
              .fingerprint = function.fingerprint},
             declarations);
}

void keepRecords(Module &module) {
  SmallVector<GlobalValue *> records;
  for (GlobalVariable &global : module.globals())
    if (global.getSection() == StringRef(abi::recordSection))
      records.push_back(&global);
  appendToUsed(module, records);
}

Constant *recordOf(Module &module, std::uint64_t id) {
  const std::string name = nameOfRecord(id, /*isFolded=*/false);
  if (GlobalVariable *known = module.getNamedGlobal(name))
    return known;
  auto *record =
      new GlobalVariable(module, Type::getInt8Ty(module.getContext()), /*isConstant=*/true,
                         GlobalValue::ExternalLinkage, nullptr, name);
  record->setVisibility(GlobalValue::HiddenVisibility);
  return record;
}

void emitFilterUsage(Module &module, const Filter &filter, const std::string &matchedRules) {
  std::string rules;
  for (std::uint32_t rule = 0; rule < filter.ruleCount(); ++rule)
    rules += printable(recordedPath(filter.describeRule(rule))) + '\n';
  IRBuilder<> builder(module.getContext());
  auto *constructor = llvm::Function::createWithDefaultAttr(
      FunctionType::get(builder.getVoidTy(), false), GlobalValue::InternalLinkage, 0,
      abi::symbol::filterUsed + Twine(".here"), &module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", constructor));
  callRuntime(*builder.CreateRetVoid(), abi::symbol::filterUsed,
              {builder.getInt64(stableHash(rules)), builder.CreateGlobalString(rules),
               builder.CreateGlobalString(matchedRules)});
  appendToGlobalCtors(module, constructor, outsideUsersPriorities);
}

void emitRegistration(Module &module) {
  emitAnnouncement(module, abi::symbol::load, appendToGlobalCtors);
  emitAnnouncement(module, abi::symbol::unload, appendToGlobalDtors);
}

} // namespace tickwood
