#include "plugin/timed_copies.h"

#include "plugin/probes.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Smaller copies are mostly helpers, which run too often and too briefly to be timed.
constexpr unsigned largeCopy = 150;

/// What a copy holds, with its callees.
struct Contents {
  SmallVector<Instruction *, 1> starts;
  /// Those that cannot move out of it: calls, probes and the ends of loops.
  SmallVector<Instruction *> anchors;
  bool hasCall = false;
  bool hasLoop = false;
  bool hasKernel = false;
  unsigned size = 0;
  bool isNamed = false;
  bool isHoisted = false;
};

bool makesCalls(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) { return any_of(*block, endsRun); });
}

/// A loop that only steps through a list or a string is mostly over in a moment.
bool doesArithmetic(const Loop &loop) {
  return any_of(loop.blocks(), [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &instruction) {
      return instruction.getType()->isFPOrFPVectorTy() || instruction.getType()->isVectorTy();
    });
  });
}

class Survey {
public:
  Survey(llvm::Function &body, Copies &copies, const LoopInfo &loops)
      : copies(copies), loops(loops) {
    for (Instruction &instruction : instructions(body))
      note(instruction);
    for (const Loop *loop : loops.getLoopsInPreorder())
      note(*loop);
    isMain = body.getName() == "main" || body.getName() == "_QQmain";
  }

  [[nodiscard]] bool isWorthTiming(const Contents &copy) const {
    if (copy.starts.empty() || copy.isHoisted)
      return false;
    const auto isInKernel = [&](const Instruction *start) {
      const Loop *loop = loops.getLoopFor(start->getParent());
      return loop != nullptr && loop->getLoopDepth() > 1 && !makesCalls(*loop);
    };
    const bool isLarge = isMain || copy.size >= largeCopy * copy.starts.size();
    return copy.isNamed || ((copy.hasKernel || ((copy.hasLoop || copy.hasCall) && isLarge)) &&
                            none_of(copy.starts, isInKernel));
  }

  SmallVector<Contents, 0> contents;

private:
  Contents &at(std::uint32_t copy) {
    contents.resize(std::max<std::size_t>(contents.size(), copy + 1));
    return contents[copy];
  }

  void anchor(Instruction &instruction, std::uint32_t innermost, bool Contents::*flag = nullptr) {
    for (std::uint32_t copy = innermost; copy != 0; copy = copies[copy].caller) {
      at(copy).anchors.push_back(&instruction);
      if (flag != nullptr)
        at(copy).*flag = true;
    }
  }

  void note(Instruction &instruction) {
    const std::uint32_t copy = copies.of(instruction);
    for (std::uint32_t outer = copy; outer != 0; outer = copies[outer].caller)
      ++at(outer).size;
    const std::optional<Probe> probe = probeOf(instruction);
    if (!probe && !endsRun(instruction))
      return;
    if (!probe) {
      anchor(instruction, copy, &Contents::hasCall);
    } else if (probe->kind != Probe::Calls) {
      anchor(instruction, copy);
      at(copy).isNamed |= probe->kind == Probe::End;
    } else if (copy != 0) {
      at(copy).starts.push_back(&instruction);
      at(copy).isHoisted |= timesOf(cast<CallInst>(instruction)) != nullptr;
      anchor(instruction, copies[copy].caller);
    }
  }

  void note(const Loop &loop) {
    SmallVector<BasicBlock *> latches;
    loop.getLoopLatches(latches);
    for (BasicBlock *latch : latches)
      anchor(*latch->getTerminator(), ownerOf(loop, *latch),
             doesArithmetic(loop) ? &Contents::hasKernel : &Contents::hasLoop);
  }

  /// A loop can end in the branch of a copy that starts inside it.
  std::uint32_t ownerOf(const Loop &loop, const BasicBlock &latch) {
    std::uint32_t owner = copies.of(*latch.getTerminator());
    const auto isInside = [&](const Instruction *start) { return loop.contains(start); };
    for (std::uint32_t copy = owner; copy != 0; copy = copies[copy].caller)
      if (any_of(at(copy).starts, isInside))
        owner = copies[copy].caller;
    return owner;
  }

  Copies &copies;
  const LoopInfo &loops;
  bool isMain = false;
};

/// The place on the way from `sources` to `target`, and if possible on no other.
Instruction *onEdges(BasicBlock &target, ArrayRef<BasicBlock *> sources) {
  const bool isShared = any_of(predecessors(&target), [&](const BasicBlock *block) {
    return !is_contained(sources, block);
  });
  const bool canSplit = !target.isEHPad() && none_of(sources, [](const BasicBlock *block) {
    return isa<IndirectBrInst, CallBrInst>(block->getTerminator());
  });
  BasicBlock *block =
      isShared && canSplit ? SplitBlockPredecessors(&target, sources, ".leave") : &target;
  return &*block->getFirstInsertionPt();
}

/// Works like the liveness of a variable that `starts` define and `anchors` use.
SmallVector<Instruction *> findEnds(const Contents &copy) {
  MapVector<BasicBlock *, SmallVector<Instruction *>> events;
  for (Instruction *event : concat<Instruction *const>(copy.starts, copy.anchors))
    events[event->getParent()].push_back(event);
  const auto isStart = [&](const Instruction *event) { return is_contained(copy.starts, event); };

  SmallSetVector<BasicBlock *, 16> openAtTop;
  SmallSetVector<BasicBlock *, 16> openAtBottom;
  for (auto &[block, list] : events) {
    sort(list, [](const Instruction *a, const Instruction *b) { return a->comesBefore(b); });
    if (!isStart(list.front()))
      openAtTop.insert(block);
    if (list.back()->isTerminator())
      openAtBottom.insert(block);
  }
  for (std::size_t next = 0; next < openAtTop.size(); ++next)
    for (BasicBlock *before : predecessors(openAtTop[next]))
      if (openAtBottom.insert(before) && !events.contains(before))
        openAtTop.insert(before);

  SmallVector<Instruction *> ends;
  for (auto &[block, list] : events)
    for (const auto [index, event] : enumerate(list))
      if (index + 1 < list.size()
              ? isStart(list[index + 1])
              : !openAtBottom.contains(block) && block->getTerminatingMustTailCall() == nullptr)
        ends.push_back(event->getNextNode());
  MapVector<BasicBlock *, SmallSetVector<BasicBlock *, 4>> exits;
  for (BasicBlock *block : openAtBottom)
    for (BasicBlock *after : successors(block))
      if (!openAtTop.contains(after))
        exits[after].insert(block);
  for (const auto &[target, sources] : exits)
    ends.push_back(onEdges(*target, sources.getArrayRef()));
  erase_if(ends, [](const Instruction *end) { return isa<UnreachableInst>(end); });
  return ends;
}

} // namespace

SmallVector<TimedCopy> findTimedCopies(llvm::Function &body, Copies &copies,
                                       const LoopInfo &loops) {
  const Survey survey(body, copies, loops);
  SmallVector<TimedCopy> timed;
  for (std::uint32_t copy = 1; copy < survey.contents.size(); ++copy)
    if (survey.isWorthTiming(survey.contents[copy]))
      timed.push_back({.copy = copy, .starts = survey.contents[copy].starts});
  for (TimedCopy &entry : timed)
    entry.ends = findEnds(survey.contents[entry.copy]);
  std::ranges::reverse(timed);
  return timed;
}

} // namespace tickwood
