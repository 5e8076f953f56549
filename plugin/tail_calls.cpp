#include "plugin/tail_calls.h"

#include "plugin/probes.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <map>

namespace tickwood {
namespace {

using namespace llvm;

/// A function, or all that is outside the module, with the tail calls that leave it.
struct Vertex {
  SmallVector<Vertex *> targets;
  SmallVector<std::pair<TailCall, const Vertex *>, 0> calls;
};

} // namespace
} // namespace tickwood

template <> struct llvm::GraphTraits<tickwood::Vertex *> {
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names
  using NodeRef = tickwood::Vertex *;
  using ChildIteratorType = NodeRef *;
  static NodeRef getEntryNode(NodeRef vertex) { return vertex; }
  static ChildIteratorType child_begin(NodeRef vertex) { return vertex->targets.begin(); }
  static ChildIteratorType child_end(NodeRef vertex) { return vertex->targets.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace tickwood {

TailCall::TailCall(CallInst &call) : original(&call), steps{&call} {
  constexpr int longestWay = 64;
  Instruction *at = call.getNextNode();
  for (int step = 0; step < longestWay && at != nullptr && !isTail(); ++step)
    at = follow(*at);
}

bool TailCall::isTail() const { return isa<ReturnInst>(steps.back()); }

Value *TailCall::valueOf(Value *value) const {
  Value *known = incoming.lookup(value);
  return known != nullptr ? known : value;
}

Instruction *TailCall::follow(Instruction &instruction) {
  if (instruction.isTerminator() && instruction.getNumSuccessors() == 1) {
    BasicBlock *next = instruction.getSuccessor(0);
    for (PHINode &phi : next->phis())
      incoming.insert({&phi, valueOf(phi.getIncomingValueForBlock(instruction.getParent()))});
    return &*next->getFirstNonPHIIt();
  }
  const std::optional<Probe> probe = probeOf(instruction);
  if (isa<ReturnInst, CastInst, ExtractValueInst, InsertValueInst>(instruction))
    steps.push_back(&instruction);
  else if (probe ? probe->kind != Probe::End : !isAssumeLikeIntrinsic(&instruction))
    return nullptr;
  return instruction.getNextNode();
}

BasicBlock &TailCall::copyWithReturn() const {
  BasicBlock &block =
      *BasicBlock::Create(original->getContext(), "tickwood.tail", original->getFunction());
  DenseMap<Value *, Value *> copies;
  for (Instruction *step : steps) {
    Instruction *copy = step->clone();
    for (Use &operand : copy->operands()) {
      Value *value = step == original ? operand.get() : valueOf(operand);
      operand = copies.contains(value) ? copies[value] : value;
    }
    copy->insertInto(&block, block.end());
    copies[step] = copy;
  }
  return block;
}

TailCalls findCyclicTailCalls(Module &module, FunctionAnalyses &analyses) {
  Vertex root;
  Vertex outside;
  std::map<const llvm::Function *, Vertex> vertices;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone())
      continue;
    const TargetLibraryInfo &libraryInfo = analyses.getResult<TargetLibraryAnalysis>(function);
    Vertex &caller = vertices[&function];
    root.targets.push_back(&caller);
    if (!function.hasLocalLinkage() || function.hasAddressTaken())
      outside.targets.push_back(&caller);
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      LibFunc known{};
      if (call == nullptr || call->getTailCallKind() != CallInst::TCK_Tail ||
          isa<IntrinsicInst>(call) || call->isInlineAsm() || probeOf(*call) ||
          libraryInfo.getLibFunc(*call, known))
        continue;
      const TailCall tailCall(*call);
      if (!tailCall.isTail())
        continue;
      const llvm::Function *target = call->getCalledFunction();
      Vertex &callee = target == nullptr || target->isDeclaration() ? outside : vertices[target];
      caller.targets.push_back(&callee);
      caller.calls.emplace_back(tailCall, &callee);
    }
  }

  TailCalls result;
  for (auto component = scc_begin(&root); !component.isAtEnd(); ++component) {
    const DenseSet<const Vertex *> members(component->begin(), component->end());
    for (const Vertex *caller : *component)
      for (const auto &[tailCall, callee] : caller->calls)
        if (members.contains(callee))
          result[tailCall.call().getFunction()].push_back(tailCall);
  }
  return result;
}

} // namespace tickwood
