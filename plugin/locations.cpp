#include "plugin/locations.h"

#include "common/text/hash.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr StringRef launchName = "tickwood.launch";
constexpr StringRef foldedIdsTag = "tickwood.folded";

std::uint64_t keyOf(const DISubprogram &scope) {
  const StringRef symbol =
      scope.getLinkageName().empty() ? scope.getName() : scope.getLinkageName();
  return stableHash(symbol, stableHash(scope.getFilename(), scope.getLine()));
}

} // namespace

void ensureLocations(Module &module, ArrayRef<llvm::Function *> functions) {
  if (all_of(functions, [](const llvm::Function *function) { return function->getSubprogram(); }))
    return;
  if (module.getModuleFlag("Debug Info Version") == nullptr)
    module.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  DIBuilder builder(module);
  DIFile *file = builder.createFile(module.getSourceFileName(), "");
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "Tickwood", /*isOptimized=*/true, "", 0, "",
                            DICompileUnit::NoDebug);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (llvm::Function *function : functions) {
    if (function->getSubprogram() != nullptr)
      continue;
    DISubprogram *scope = builder.createFunction(file, function->getName(), "", file, 0, type, 0,
                                                 DINode::FlagZero, DISubprogram::SPFlagDefinition);
    function->setSubprogram(scope);
    const DILocation *location = DILocation::get(module.getContext(), 0, 0, scope);
    for (Instruction &instruction : instructions(*function))
      instruction.setDebugLoc(location);
  }
  builder.finalize();
}

unsigned lineNumberOf(const Instruction &instruction) {
  return instruction.getDebugLoc() ? instruction.getDebugLoc().getLine() : 0;
}

void standForLaunch(llvm::Function &part, const DILocation *launch) {
  if (launch == nullptr)
    return;
  Constant *line = ConstantInt::get(Type::getInt32Ty(part.getContext()), launch->getLine());
  part.setMetadata(launchName, MDTuple::get(part.getContext(),
                                            {launch->getFile(), ConstantAsMetadata::get(line)}));
}

std::optional<SourceLine> launchOf(const llvm::Function &part) {
  const MDNode *launch = part.getMetadata(launchName);
  if (launch == nullptr)
    return std::nullopt;
  const auto *line = mdconst::extract<ConstantInt>(launch->getOperand(1));
  return SourceLine{cast<DIFile>(launch->getOperand(0)),
                    static_cast<unsigned>(line->getZExtValue())};
}

void FoldedIds::store(Module &module, ArrayRef<Entry> entries) {
  SmallVector<std::uint64_t> pairs;
  for (const auto &[code, id] : entries) {
    DISubprogram *scope = code->getSubprogram();
    if (scope == nullptr)
      continue;
    // Line tables have only the bare name, which all instances of a template share.
    if (scope->getLinkageName().empty() && scope->getName() != code->getName())
      scope->replaceLinkageName(MDString::get(module.getContext(), code->getName()));
    pairs.append({keyOf(*scope), id});
  }
  if (!pairs.empty())
    module.getOrInsertNamedMetadata(foldedIdsTag)
        ->addOperand(MDNode::get(
            module.getContext(),
            ConstantAsMetadata::get(ConstantDataArray::get(module.getContext(), pairs))));
}

FoldedIds::FoldedIds(const Module &module) {
  const NamedMDNode *lists = module.getNamedMetadata(foldedIdsTag);
  if (lists == nullptr)
    return;
  for (const MDNode *list : lists->operands()) {
    const auto &pairs = *mdconst::extract<ConstantDataArray>(list->getOperand(0));
    for (unsigned index = 0; index < pairs.getNumElements(); index += 2)
      byKey[pairs.getElementAsInteger(index)] = pairs.getElementAsInteger(index + 1);
  }
}

std::uint64_t FoldedIds::of(const DISubprogram &scope) {
  const auto [entry, isNew] = known.try_emplace(&scope);
  if (isNew)
    entry->second = byKey.lookup(keyOf(scope));
  return entry->second;
}

} // namespace tickwood
