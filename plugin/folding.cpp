#include "plugin/folding.h"

#include "plugin/probes.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;
using BlockSet = df_iterator_default_set<const BasicBlock *>;

/// Some ten nanoseconds of work.
constexpr unsigned trivialInstructions = 80;
constexpr unsigned trivialInstructionsWithCalls = 40;
constexpr unsigned forwarderInstructions = 12;
constexpr unsigned trivialCopyBytes = 256;

/// Anything but arithmetic may take long, and users then look for the function that called it.
bool isBrief(const CallBase &call, const TargetLibraryInfo &libraryInfo) {
  if (const auto *copy = dyn_cast<MemIntrinsic>(&call)) {
    const auto *length = dyn_cast<ConstantInt>(copy->getLength());
    return length != nullptr && length->getZExtValue() <= trivialCopyBytes;
  }
  LibFunc known{};
  return isa<IntrinsicInst>(call) || call.isInlineAsm() ||
         (call.getType()->isFloatingPointTy() && libraryInfo.getLibFunc(call, known) &&
          none_of(call.args(), [](const Value *value) { return value->getType()->isPointerTy(); }));
}

/// Inlining turns most accesses to local variables into nothing.
bool isFree(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  const Value *address = getLoadStorePointerOperand(&instruction);
  return isa<PHINode, CastInst, GetElementPtrInst, AllocaInst, ExtractValueInst, InsertValueInst,
             ReturnInst>(instruction) ||
         (instruction.isTerminator() && instruction.getNumSuccessors() == 1) ||
         (address != nullptr && isa<AllocaInst>(address->stripInBoundsConstantOffsets())) ||
         (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
}

/// The blocks that do not end in a throw or an abort.
BlockSet returningBlocks(const llvm::Function &function) {
  BlockSet blocks;
  for (const BasicBlock &last : function)
    if (isa<ReturnInst>(last.getTerminator()))
      for (const BasicBlock *block : inverse_depth_first_ext(&last, blocks))
        std::ignore = block;
  return blocks;
}

bool hasLoop(const llvm::Function &function) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return !backEdges.empty();
}

bool callsThroughPointer(const llvm::Function &function) {
  return any_of(instructions(function), [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && call->isIndirectCall();
  });
}

/// A function with its trivial callees inlined, leaving aside the ways that throw or abort.
struct Shape {
  unsigned size = 0;
  unsigned calls = 0;
  /// The time of such calls stays in view when their caller is folded.
  unsigned selectedCalls = 0;
  bool canReturnWithoutCall = false;
};

class Judge {
public:
  Judge(FunctionAnalyses &analyses, const FunctionSet &selected)
      : analyses(analyses), selected(selected) {}

  /// Small and loop-free. A static or inline function may make calls if it can also return without
  /// any, as when it refills a buffer. One of C++'s inline functions or templates may also just
  /// forward to a selected function. Callees must be judged first.
  bool isTrivial(llvm::Function &function) {
    if (function.isPresplitCoroutine() || hasLoop(function) || callsThroughPointer(function))
      return false;
    const Shape shape = shapeOf(function);
    const bool isForwarder = shape.calls == 1 && shape.selectedCalls == 1 &&
                             shape.size <= forwarderInstructions &&
                             function.hasLinkOnceODRLinkage();
    const bool isSmall = shape.calls == 0 ? shape.size <= trivialInstructions
                                          : shape.size <= trivialInstructionsWithCalls &&
                                                function.isDiscardableIfUnused();
    if (!isForwarder && !(isSmall && shape.canReturnWithoutCall))
      return false;
    shapes[&function] = shape;
    return true;
  }

private:
  Shape shapeOf(llvm::Function &function) {
    const TargetLibraryInfo &libraryInfo = analyses.getResult<TargetLibraryAnalysis>(function);
    Shape shape;
    BlockSet calling;
    for (const BasicBlock *block : returningBlocks(function))
      for (const Instruction &instruction : *block) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        if (call == nullptr || isBrief(*call, libraryInfo)) {
          shape.size += isFree(instruction) ? 0 : 1;
          continue;
        }
        const Shape callee = shapeOfCall(*call);
        shape.size += callee.size;
        shape.calls += callee.calls;
        shape.selectedCalls += callee.selectedCalls;
        if (!callee.canReturnWithoutCall)
          calling.insert(block);
      }
    const BasicBlock *entry = &function.getEntryBlock();
    shape.canReturnWithoutCall =
        any_of(depth_first_ext(entry, calling),
               [](const BasicBlock *block) { return isa<ReturnInst>(block->getTerminator()); });
    return shape;
  }

  [[nodiscard]] Shape shapeOfCall(const CallBase &call) const {
    const llvm::Function *callee = call.getCalledFunction();
    const auto known = shapes.find(callee);
    return known != shapes.end()
               ? known->second
               : Shape{.size = 1, .calls = 1, .selectedCalls = selected.contains(callee) ? 1U : 0U};
  }

  FunctionAnalyses &analyses;
  const FunctionSet &selected;
  DenseMap<const llvm::Function *, Shape> shapes; ///< Of the trivial ones.
};

} // namespace

Triviality judgeFunctions(Module &module, FunctionAnalyses &analyses, const FunctionSet &selected,
                          const FunctionSet &counted) {
  Triviality result;
  Judge judge(analyses, selected);
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    for (const CallGraphNode *node : *component) {
      llvm::Function *function = node->getFunction();
      if (function == nullptr || function->isDeclaration())
        continue;
      if (component.hasCycle())
        result.recursive.insert(function);
      else if (!counted.contains(function) && judge.isTrivial(*function))
        result.trivial.insert(function);
    }
  return result;
}

} // namespace tickwood
