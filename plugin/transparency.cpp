// Keeps probes from changing what the optimiser does, and the optimiser from blurring call paths.

#include "plugin/probes.h"
#include "plugin/steps.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/IPO/FunctionAttrs.h>

namespace tickwood {

using namespace llvm;

void keepPurity(llvm::Function &function, FunctionAnalyses &analyses) {
  if (!function.hasExactDefinition() || function.isPresplitCoroutine())
    return;
  SmallVector<std::pair<CallBase *, AttributeList>> overlooked;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr)
      continue;
    const std::optional<Probe> probe = probeOf(*call);
    // A call of itself adds nothing, unless it passes on other memory than it was given.
    const bool addsNothing =
        call->getCalledOperand() == &function &&
        none_of(call->args(), [](const Value *value) { return value->getType()->isPointerTy(); });
    if (addsNothing || (probe && (probe->kind == Probe::Calls || probe->kind == Probe::End)))
      overlooked.emplace_back(call, call->getAttributes());
    else if (call->getMemoryEffects() == MemoryEffects::unknown())
      return;
  }
  if (overlooked.empty())
    return;
  for (const auto &[call, attributes] : overlooked)
    call->setDoesNotAccessMemory();
  const MemoryEffects effects =
      function.getMemoryEffects() &
      computeFunctionBodyMemoryAccess(function, analyses.getResult<AAManager>(function));
  for (const auto &[call, attributes] : overlooked)
    call->setAttributes(attributes);
  if (effects == function.getMemoryEffects())
    return;
  function.setMemoryEffects(effects);
  if (!isModSet(effects.getModRef(IRMemLocation::ArgMem)))
    for (Argument &argument : function.args())
      argument.removeAttr(Attribute::Writable);
}

void keepCallersApart(llvm::Function &function) {
  SmallPtrSet<const DILocation *, 16> probedCopies;
  for (const CallInst *probe : probesIn(function))
    if (const DILocation *location = probe->getDebugLoc(); location && location->getInlinedAt())
      probedCopies.insert(location->getInlinedAt());
  if (probedCopies.empty())
    return;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr || isa<IntrinsicInst>(call) || call->doesNotAccessMemory())
      continue;
    for (const DILocation *at = call->getDebugLoc(); at != nullptr && !call->cannotMerge();
         at = at->getInlinedAt())
      if (probedCopies.contains(at))
        call->setCannotMerge();
  }
}

} // namespace tickwood
