#include "plugin/flop_weights.h"
#include "plugin/probes.h"
#include "plugin/progress.h"
#include "plugin/selection.h"
#include "plugin/settings.h"
#include "plugin/steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

void probeRuns(BasicBlock &block) {
  Instruction *first = nullptr;
  std::uint64_t flops = 0;
  for (Instruction &instruction : block) {
    if (const unsigned more = flopsOf(instruction)) {
      first = flops == 0 ? &instruction : first;
      flops += more;
    }
    if (flops != 0 && (endsRun(instruction) || instruction.isTerminator()))
      insertProbe({Probe::Flops, std::exchange(flops, 0)}, *first);
  }
}

bool isLocal(const Value *address) { return isa<AllocaInst>(getUnderlyingObject(address)); }

/// One probe serves the accesses that one copy makes in one run.
void probeAccesses(BasicBlock &block) {
  using Group = std::tuple<Probe::Kind, const DILocalScope *, const DILocation *>;
  MapVector<Group, std::pair<Instruction *, std::uint64_t>> groups;
  for (Instruction &instruction : block) {
    const Value *address = getLoadStorePointerOperand(&instruction);
    if (address != nullptr && !isLocal(address)) {
      const DILocation *at = instruction.getDebugLoc();
      auto &[first, bytes] = groups[{
          isa<LoadInst>(instruction) ? Probe::LoadedBytes : Probe::StoredBytes,
          at ? at->getScope()->getSubprogram() : nullptr, at ? at->getInlinedAt() : nullptr}];
      first = first != nullptr ? first : &instruction;
      bytes += instruction.getDataLayout()
                   .getTypeStoreSize(getLoadStoreType(&instruction))
                   .getKnownMinValue();
    } else if (auto *bulk = dyn_cast<MemIntrinsic>(&instruction)) {
      if (const auto *copy = dyn_cast<MemTransferInst>(bulk);
          copy != nullptr && !isLocal(copy->getSource()))
        insertProbe({Probe::LoadedBytes, 1}, *bulk->getLength(), *bulk);
      if (!isLocal(bulk->getDest()))
        insertProbe({Probe::StoredBytes, 1}, *bulk->getLength(), *bulk);
    }
    if (endsRun(instruction) || instruction.isTerminator())
      for (const auto &[group, accesses] : groups.takeVector())
        insertProbe({std::get<0>(group), accesses.second}, *accesses.first);
  }
}

} // namespace

bool probeMemory(llvm::Function &function) {
  constexpr StringRef probedAttribute = "tickwood-memory-probed";
  if (!Progress(*function.getParent()).has(Progress::FlopsProbed) || !canInstrument(function) ||
      function.hasFnAttribute(probedAttribute))
    return false;
  function.addFnAttr(probedAttribute);
  for (BasicBlock &block : function)
    probeAccesses(block);
  return true;
}

void probeFlops(Module &module) {
  if (!compileOptions().flops || !hasRuntime(module) ||
      !Progress(module).set(Progress::FlopsProbed))
    return;
  for (llvm::Function &function : module)
    if (canInstrument(function))
      for (BasicBlock &block : function)
        probeRuns(block);
}

} // namespace tickwood
