#include "plugin/copies.h"

#include "plugin/probes.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace tickwood {

using namespace llvm;

Copies::Copies(ArrayRef<CallInst *> probes) {
  for (CallInst *call : probes) {
    const Probe probe = *probeOf(*call);
    if (probe.kind != Probe::Calls)
      continue;
    const DILocation *location = call->getDebugLoc();
    if (location != nullptr)
      ids[location->getScope()->getSubprogram()] = probe.value;
    if (ownProbe == nullptr && (location == nullptr || location->getInlinedAt() == nullptr)) {
      ownProbe = call;
      list.front().function = probe.value;
    }
  }
}

std::uint32_t Copies::of(const Instruction &instruction) { return at(instruction.getDebugLoc()); }

std::uint32_t Copies::startedBy(const CallInst &probe) {
  // The body's own probe runs again where recursion has become a loop.
  const std::uint32_t copy = of(probe);
  return copy != 0 ? copy : callee(0, probeOf(probe)->value);
}

std::uint32_t Copies::at(const DILocation *location) {
  const DILocation *callSite = location != nullptr ? location->getInlinedAt() : nullptr;
  if (callSite == nullptr)
    return 0;
  if (!byCallSite.contains(callSite)) {
    const std::uint32_t caller = at(callSite);
    byCallSite[callSite] = caller;
  }
  const std::uint64_t function = idOf(*location->getScope()->getSubprogram());
  return function != 0 ? callee(byCallSite[callSite], function) : byCallSite[callSite];
}

std::uint32_t Copies::callee(std::uint32_t caller, std::uint64_t function) {
  const auto [entry, isNew] = indexes.try_emplace({caller, function}, size());
  if (isNew)
    list.push_back({caller, function});
  return entry->second;
}

} // namespace tickwood
