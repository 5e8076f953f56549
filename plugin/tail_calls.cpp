#include "plugin/tail_calls.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Local.h>

#include <map>

namespace tickwood {
namespace {

using namespace llvm;

Value *replaced(const DenseMap<Value *, Value *> &replacements, Value *value) {
  Value *replacement = replacements.lookup(value);
  return replacement != nullptr ? replacement : value;
}

/// The way from a call to the return, if nothing on it does any work.
class Epilogue {
public:
  explicit Epilogue(CallInst &call) : call(&call) {
    constexpr int longestWay = 64;
    Instruction *at = call.getNextNode();
    for (int step = 0; step < longestWay && at != nullptr && !returns(); ++step)
      at = follow(*at);
  }

  [[nodiscard]] bool returns() const { return !steps.empty() && isa<ReturnInst>(steps.back()); }

  /// Replaces what follows the call with a copy of the way, ending in a return.
  void copyAfterCall() const {
    BasicBlock &block = *call->getParent();
    BasicBlock *oldWay = block.splitBasicBlock(call->getNextNode());
    block.getTerminator()->eraseFromParent();
    DenseMap<Value *, Value *> copies;
    for (Instruction *step : steps) {
      Instruction *copy = step->clone();
      for (Use &operand : copy->operands())
        operand = replaced(copies, valueOf(operand));
      copy->insertInto(&block, block.end());
      copies[step] = copy;
    }
    changeToUnreachable(&oldWay->front());
  }

private:
  [[nodiscard]] Value *valueOf(Value *value) const { return replaced(known, value); }

  Instruction *follow(Instruction &instruction) {
    if (instruction.isTerminator() && !isa<ReturnInst>(instruction))
      return enter(successor(instruction), instruction.getParent());
    if (isa<ICmpInst>(instruction) && foldComparison(instruction))
      return instruction.getNextNode();
    if (instruction.isDebugOrPseudoInst())
      return instruction.getNextNode();
    if (!isa<ReturnInst, CastInst, ExtractValueInst, InsertValueInst>(instruction) &&
        !instruction.isLifetimeStartOrEnd())
      return nullptr;
    steps.push_back(&instruction);
    return instruction.getNextNode();
  }

  // Clang leaves a scope through a shared block, which branches on a constant from each way in.
  bool foldComparison(Instruction &comparison) {
    auto *left = dyn_cast<Constant>(valueOf(comparison.getOperand(0)));
    auto *right = dyn_cast<Constant>(valueOf(comparison.getOperand(1)));
    Constant *result = left != nullptr && right != nullptr
                           ? ConstantFoldInstOperands(&comparison, {left, right},
                                                      comparison.getModule()->getDataLayout())
                           : nullptr;
    if (result != nullptr)
      known[&comparison] = result;
    return result != nullptr;
  }

  BasicBlock *successor(Instruction &terminator) const {
    if (!isa<BranchInst, SwitchInst>(terminator))
      return nullptr;
    if (terminator.getNumSuccessors() == 1)
      return terminator.getSuccessor(0);
    auto *condition = dyn_cast<ConstantInt>(valueOf(terminator.getOperand(0)));
    if (condition == nullptr)
      return nullptr;
    if (auto *choice = dyn_cast<SwitchInst>(&terminator))
      return choice->findCaseValue(condition)->getCaseSuccessor();
    return terminator.getSuccessor(condition->isOne() ? 0 : 1);
  }

  Instruction *enter(BasicBlock *block, const BasicBlock *from) {
    if (block == nullptr)
      return nullptr;
    for (PHINode &phi : block->phis())
      known.insert({&phi, valueOf(phi.getIncomingValueForBlock(from))});
    return &*block->getFirstNonPHIIt();
  }

  CallInst *call;
  SmallVector<Instruction *> steps;
  DenseMap<Value *, Value *> known;
};

/// A function, or the function pointers of one type, with the tail calls that leave it.
struct Vertex {
  SmallVector<Vertex *> targets;
  SmallVector<std::pair<CallInst *, const Vertex *>> calls;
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

TailCalls isolateTailRecursion(Module &module) {
  Vertex root;
  std::map<const void *, Vertex> vertices;
  for (llvm::Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone() || function.isPresplitCoroutine())
      continue;
    Vertex &caller = vertices[&function];
    root.targets.push_back(&caller);
    if (function.hasAddressTaken())
      vertices[function.getFunctionType()].targets.push_back(&caller);
    for (Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || isa<IntrinsicInst>(call) || !Epilogue(*call).returns())
        continue;
      Vertex &callee = call->isIndirectCall() ? vertices[call->getFunctionType()]
                                              : vertices[call->getCalledOperand()];
      caller.targets.push_back(&callee);
      caller.calls.emplace_back(call, &callee);
    }
  }

  TailCalls result;
  for (auto component = scc_begin(&root); !component.isAtEnd(); ++component) {
    const DenseSet<const Vertex *> members(component->begin(), component->end());
    for (const Vertex *caller : *component)
      for (const auto &[call, callee] : caller->calls)
        if (members.contains(callee) && !call->isMustTailCall()) {
          Epilogue(*call).copyAfterCall();
          result.insert(call);
        }
  }
  return result;
}

} // namespace tickwood
