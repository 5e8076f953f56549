#include "plugin/body_plan.h"
#include "plugin/code_mapper.h"
#include "plugin/frames.h"
#include "plugin/probes.h"
#include "plugin/progress.h"
#include "plugin/selection.h"
#include "plugin/steps.h"
#include "plugin/timed_copies.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Hooks write memory, whatever a function and its callers were known to do before.
void dropPurityClaims(llvm::Function &function) {
  SmallVector<llvm::Function *> pending{&function};
  while (!pending.empty()) {
    llvm::Function *impure = pending.pop_back_val();
    if (!impure->hasFnAttribute(Attribute::Memory))
      continue;
    impure->removeFnAttr(Attribute::Memory);
    impure->removeFnAttr(Attribute::Speculatable);
    for (User *user : impure->users())
      if (auto *call = dyn_cast<CallBase>(user)) {
        call->removeFnAttr(Attribute::Memory);
        pending.push_back(call->getFunction());
      }
  }
}

/// Splitting the entry block would turn the variables after the split into dynamic allocations.
void gatherAllocas(BasicBlock &entry) {
  const BasicBlock::iterator body = entry.getFirstNonPHIOrDbgOrAlloca();
  for (Instruction &instruction : make_early_inc_range(make_range(body, entry.end())))
    if (auto *variable = dyn_cast<AllocaInst>(&instruction);
        variable != nullptr && variable->isStaticAlloca())
      variable->moveBefore(entry, body);
}

/// The back end fuses a product with a sum only within a block, and that changes the rounding.
/// Puts back together what hooks have split.
class ProductsKeptWithSums {
public:
  explicit ProductsKeptWithSums(llvm::Function &body) {
    for (Instruction &instruction : instructions(body))
      if ((instruction.getOpcode() == Instruction::FMul ||
           instruction.getOpcode() == Instruction::FNeg) &&
          instruction.hasOneUse() && !instruction.isUsedOutsideOfBlock(instruction.getParent()) &&
          isa<BinaryOperator, UnaryOperator>(instruction.user_back()))
        products.push_back(&instruction);
  }

  void restore() const {
    for (Instruction *product : reverse(products))
      if (Instruction *user = product->user_back();
          product->hasOneUse() && user->getParent() != product->getParent())
        product->moveBefore(*user->getParent(), user->getIterator());
  }

private:
  SmallVector<Instruction *> products;
};

void addHooks(llvm::Function &body, Copies &copies, const LoopInfo &loops,
              const TargetLibraryInfo &libraryInfo, ArrayRef<TailCall> tailCalls) {
  const SmallVector<TimedCopy> timedCopies = findTimedCopies(body, copies, loops);
  BodyPlan plan(body, copies, libraryInfo);
  for (const TimedCopy &timed : timedCopies)
    plan.siteOf(timed.copy);
  const ProductsKeptWithSums products(body);
  dropPurityClaims(body);
  gatherAllocas(body.getEntryBlock());

  HookCode code(body);
  Instruction &start = startOfBody(body);
  code.enter(start, plan.emitDescriptor(), plan.usesBlock());
  hookLandings(body, code, start);
  for (const TimedCopy &timed : timedCopies)
    for (Instruction *end : timed.ends)
      code.tellOfCopy(*end, plan.siteOf(timed.copy), abi::symbol::leaveCopy);
  for (const auto [counter, count] : enumerate(plan.counts))
    code.count(*count.at, counter, count.amount);
  for (const TimedCopy &timed : timedCopies)
    for (Instruction *probe : timed.starts)
      code.tellOfCopy(*probe, plan.siteOf(timed.copy), abi::symbol::enterCopy);
  for (const auto &[call, site] : plan.cursorMoves)
    code.moveCursor(*call, site);
  hookExits(body, code, tailCalls, !timedCopies.empty());
  products.restore();
}

} // namespace

void lowerModule(Module &module, FunctionAnalyses &analyses, const LoopRemarks &remarks) {
  if (!Progress(module).clear(Progress::ToLower))
    return;
  TailCalls tailCalls = findCyclicTailCalls(module, analyses);
  CodeMapper mapper(module, remarks);
  for (llvm::Function &body : module) {
    if (body.isDeclaration())
      continue;
    const SmallVector<CallInst *> probes = probesIn(body);
    if (canInstrument(body) && !body.hasAvailableExternallyLinkage()) {
      Copies copies(probes);
      const LoopInfo loops{DominatorTree(body)};
      mapper.add(body, copies, loops);
      if (!probes.empty()) {
        addHooks(body, copies, loops, analyses.getResult<TargetLibraryAnalysis>(body),
                 tailCalls[&body]);
      } else {
        HookCode code(body);
        hookLandings(body, code, startOfBody(body));
      }
    }
    for (CallInst *probe : probes)
      probe->eraseFromParent();
  }
  mapper.emitSection();
  eraseProbeDeclaration(module);
}

} // namespace tickwood
