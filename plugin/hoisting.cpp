// Each block of a loop counts its trips in a register, and its probes move to the loop's exits with
// that count. Where the trip count is known, it takes the register's place and the loop is as it
// was.

#include "plugin/llvm_compat.h"
#include "plugin/probes.h"
#include "plugin/steps.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace tickwood {
namespace {

using namespace llvm;

using ProbesByBlock = MapVector<BasicBlock *, SmallVector<CallInst *>>;

/// Empty unless all of them can leave.
ProbesByBlock movableProbes(const Loop &loop) {
  ProbesByBlock probes;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      const std::optional<Probe> probe = probeOf(instruction);
      auto *call = dyn_cast<CallInst>(&instruction);
      const bool varies = probe && timesOf(*call) != nullptr && !isa<Constant>(timesOf(*call));
      if (endsRun(instruction) || varies || (probe && probe->kind == Probe::End))
        return {};
      if (probe)
        probes[block].push_back(call);
    }
  return probes;
}

class Hoister {
public:
  Hoister(llvm::Function &function, FunctionAnalyses &analyses)
      : function(function), dominators(analyses.getResult<DominatorTreeAnalysis>(function)),
        loops(analyses.getResult<LoopAnalysis>(function)),
        evolution(analyses.getResult<ScalarEvolutionAnalysis>(function)) {}

  void run() {
    for (Loop *loop : loops.getLoopsInPreorder())
      if (loop->isInnermost() && !loop->hasNoExitBlocks() && !movableProbes(*loop).empty())
        hoist(*loop);
    PromoteMemToReg(sums, dominators);
    for (CallInst *probe : probesIn(function))
      if (loops.getLoopFor(probe->getParent()) != nullptr)
        makeOpaque(*probe);
  }

private:
  void hoist(Loop &loop) {
    simplifyLoop(&loop, &dominators, &loops, &evolution, nullptr, nullptr, /*PreserveLCSSA=*/false);
    if (!loop.isLoopSimplifyForm())
      return;
    SmallVector<BasicBlock *> exits;
    loop.getUniqueExitBlocks(exits);
    Value *trips = nullptr;
    for (const auto &[block, probes] : movableProbes(loop)) {
      const bool runsEveryTrip =
          block == loop.getHeader() || (loop.getExitingBlock() == loop.getLoopLatch() &&
                                        dominators.dominates(block, loop.getLoopLatch()));
      if (runsEveryTrip && trips == nullptr)
        trips = tripCount(loop);
      Value *known = runsEveryTrip ? trips : nullptr;
      AllocaInst *sum = known == nullptr ? countTrips(loop, *probes.front()) : nullptr;
      for (BasicBlock *exit : exits) {
        Instruction &start = *exit->getFirstInsertionPt();
        Value *times =
            known != nullptr ? known : IRBuilder<>(&start).CreateLoad(sum->getAllocatedType(), sum);
        for (const CallInst *probe : probes)
          insertRepeated(*probe, *times, start);
      }
      for (CallInst *probe : probes)
        probe->eraseFromParent();
    }
  }

  /// Null if it is not known before the loop.
  Value *tripCount(const Loop &loop) {
    const SCEV *backEdges = evolution.getBackedgeTakenCount(&loop);
    Type *type = Type::getInt64Ty(function.getContext());
    if (isa<SCEVCouldNotCompute>(backEdges) ||
        evolution.getTypeSizeInBits(backEdges->getType()) > 64)
      return nullptr;
    const SCEV *trips = evolution.getAddExpr(evolution.getNoopOrZeroExtend(backEdges, type),
                                             evolution.getOne(type));
    Instruction *before = loop.getLoopPreheader()->getTerminator();
    SCEVExpander expander = makeExpander(evolution, "tickwood.trips");
    return expander.isSafeToExpandAt(trips, before) ? expander.expandCodeFor(trips, type, before)
                                                    : nullptr;
  }

  AllocaInst *countTrips(const Loop &loop, Instruction &at) {
    // The vectoriser fits its width to the widest sum.
    const auto *most = dyn_cast<SCEVConstant>(evolution.getConstantMaxBackedgeTakenCount(&loop));
    const bool isShort =
        most != nullptr && most->getAPInt().ult(std::numeric_limits<std::uint32_t>::max());
    IRBuilder<> builder(&function.getEntryBlock().front());
    Type *type = builder.getIntNTy(isShort ? 32 : 64);
    AllocaInst *sum = sums.emplace_back(builder.CreateAlloca(type, nullptr, "tickwood.trips"));
    builder.SetInsertPoint(loop.getLoopPreheader()->getTerminator());
    builder.CreateStore(ConstantInt::get(type, 0), sum);
    builder.SetInsertPoint(&at);
    builder.CreateStore(builder.CreateAdd(builder.CreateLoad(type, sum), ConstantInt::get(type, 1)),
                        sum);
    return sum;
  }

  llvm::Function &function;
  DominatorTree &dominators;
  LoopInfo &loops;
  ScalarEvolution &evolution;
  SmallVector<AllocaInst *> sums;
};

} // namespace

bool hoistProbes(llvm::Function &function, FunctionAnalyses &analyses) {
  const auto isLater = [](const CallInst *probe) { return !probe->getParent()->isEntryBlock(); };
  if (none_of(probesIn(function), isLater) || analyses.getResult<LoopAnalysis>(function).empty())
    return false;
  Hoister(function, analyses).run();
  return true;
}

} // namespace tickwood
