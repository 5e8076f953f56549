#include "plugin/body_plan.h"

#include "plugin/abi_data.h"
#include "plugin/probes.h"
#include "plugin/records.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Whether it may enter a body or block, and so needs the cursor to name its caller.
bool needsCursor(const Instruction &instruction, const TargetLibraryInfo &libraryInfo) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr || isa<IntrinsicInst>(call) || call->isInlineAsm() || probeOf(*call))
    return false;
  // A program may have an allocator of its own.
  LibFunc known{};
  return endsRun(*call) || call->hasFnAttr("alloc-family") ||
         !libraryInfo.getLibFunc(*call, known) ||
         call->getCalledFunction()->getName().starts_with("_Z");
}

using CallsByBlock = DenseMap<const BasicBlock *, SmallVector<Instruction *>>;
constexpr std::uint32_t unknownCopy = ~std::uint32_t{0};

/// The copy at which the cursor is as each block starts, or `unknownCopy`.
DenseMap<const BasicBlock *, std::uint32_t> cursorsAtTop(const llvm::Function &body,
                                                         CallsByBlock &calls, Copies &copies) {
  DenseMap<const BasicBlock *, std::uint32_t> atTop{{&body.getEntryBlock(), 0}};
  for (SmallVector<const BasicBlock *> pending{&body.getEntryBlock()}; !pending.empty();) {
    const BasicBlock *block = pending.pop_back_val();
    const std::uint32_t atBottom =
        calls.contains(block) ? copies.of(*calls[block].back()) : atTop[block];
    for (const BasicBlock *next : successors(block)) {
      const auto [entry, isNew] = atTop.try_emplace(next, next->isEHPad() ? unknownCopy : atBottom);
      const bool differs = entry->second != atBottom && entry->second != unknownCopy;
      if (differs)
        entry->second = unknownCopy;
      if (isNew || differs)
        pending.push_back(next);
    }
  }
  return atTop;
}

} // namespace

BodyPlan::BodyPlan(llvm::Function &body, Copies &copies, const TargetLibraryInfo &libraryInfo)
    : body(body), copies(copies) {
  planCounts(Growth::ByOne);
  singleCounterCount = counts.size();
  planCounts(Growth::ByMany);
  // The entry hook has counted the first of the body's own probes.
  if (const CallInst *own = copies.entryProbe())
    terms[{abi::Term::bodyCalls, copies.startedBy(*own), abi::Quantity::Calls}] -= 1;
  terms.remove_if([](const auto &term) { return term.second == 0; });
  planCursorMoves(libraryInfo);
}

std::uint32_t BodyPlan::siteOf(std::uint32_t copy) {
  return sites.try_emplace(copy, sites.size()).first->second;
}

// Probes that always run together share a counter.
void BodyPlan::planCounts(Growth growth) {
  for (BasicBlock &block : body) {
    SmallDenseMap<Value *, std::uint32_t> counterByAmount;
    if (block.isEntryBlock())
      counterByAmount[nullptr] = abi::Term::bodyCalls;
    for (Instruction &instruction : block) {
      if (endsRun(instruction))
        counterByAmount.clear();
      const std::optional<Probe> probe = probeOf(instruction);
      if (!probe || probe->kind == Probe::End)
        continue;
      Value *amount = timesOf(cast<CallInst>(instruction));
      if (growth != (amount == nullptr ? Growth::ByOne : Growth::ByMany))
        continue;
      const auto [entry, isNew] = counterByAmount.try_emplace(amount, counts.size());
      if (isNew)
        counts.push_back({&instruction, amount});
      addTerm(entry->second, cast<CallInst>(instruction));
    }
  }
}

void BodyPlan::addTerm(std::uint32_t counter, const CallInst &probe) {
  const auto [kind, value] = *probeOf(probe);
  if (kind == Probe::Calls)
    terms[{counter, copies.startedBy(probe), abi::Quantity::Calls}] += 1;
  else
    terms[{counter, copies.of(probe), static_cast<abi::Quantity>(kind)}] += value;
}

// A call leaves the cursor where it was, so the cursor moves only where the caller may change.
void BodyPlan::planCursorMoves(const TargetLibraryInfo &libraryInfo) {
  CallsByBlock calls;
  bool copiesCall = false;
  for (BasicBlock &block : body)
    for (Instruction &instruction : block)
      if (needsCursor(instruction, libraryInfo)) {
        calls[&block].push_back(&instruction);
        copiesCall |= copies.of(instruction) != 0;
      }
  if (!copiesCall)
    return;

  const auto atTop = cursorsAtTop(body, calls, copies);
  for (const BasicBlock &block : body) {
    std::uint32_t current = atTop.lookup(&block);
    for (Instruction *call : calls.lookup(&block)) {
      // A catch first puts the cursor back at the body.
      if (cast<CallBase>(call)->getCalledOperand()->getName() == "__cxa_begin_catch")
        current = unknownCopy;
      if (const std::uint32_t copy = copies.of(*call); std::exchange(current, copy) != copy)
        cursorMoves.push_back({call, siteOf(copy)});
    }
  }
}

Constant *BodyPlan::emitLayout() const {
  if (terms.empty() && sites.empty())
    return nullptr;
  Module &module = *body.getParent();
  if (std::max(counts.size(), sites.size()) > abi::mostSlots)
    module.getContext().emitError("tickwood: " + body.getName() + " has more than " +
                                  Twine(abi::mostSlots) +
                                  " inlined calls; exclude some with a filter");
  AbiData data;
  data.append(abi::Layout{.copyCount = copies.size(),
                          .termCount = static_cast<std::uint32_t>(terms.size()),
                          .siteCount = static_cast<std::uint32_t>(sites.size()),
                          .counterCount = static_cast<std::uint32_t>(counts.size()),
                          .singleCounterCount = singleCounterCount});
  for (std::uint32_t index = 0; index < copies.size(); ++index) {
    data.append(abi::Copy{.caller = copies[index].caller});
    if (index != 0)
      data.point(offsetof(abi::Copy, function), recordOf(module, copies[index].function));
  }
  for (const auto &[key, weight] : terms)
    data.append(abi::Term{std::get<0>(key), std::get<1>(key), std::get<2>(key), weight});
  for (const auto &[copy, site] : sites)
    data.append(copy);
  GlobalVariable &layout = data.emit(module, "tickwood.layout");
  layout.setComdat(body.getComdat());
  return &layout;
}

Constant &BodyPlan::emitDescriptor() const {
  Module &module = *body.getParent();
  AbiData data;
  data.append(abi::Descriptor{});
  if (copies[0].function != 0)
    data.point(offsetof(abi::Descriptor, function), recordOf(module, copies[0].function));
  data.point(offsetof(abi::Descriptor, layout), emitLayout());
  GlobalVariable &descriptor = data.emit(module, "tickwood.descriptor");
  descriptor.setConstant(false);
  descriptor.setComdat(body.getComdat());
  return descriptor;
}

} // namespace tickwood
