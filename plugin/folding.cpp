#include "plugin/folding.h"

#include "plugin/descriptors.h"
#include "plugin/frames.h"
#include "plugin/marks.h"
#include "plugin/passes.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr StringRef descriptorAttribute = "tickwood-foldable";
constexpr StringRef recursiveAttribute = "tickwood-recursive";
constexpr StringRef foldedTag = "tickwood.folded";
constexpr StringRef alwaysInlineAttribute = "tickwood-alwaysinline";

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
         (call.getType()->isFloatingPointTy() && call.onlyWritesMemory() &&
          libraryInfo.getLibFunc(call, known));
}

bool isFree(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return isa<PHINode, CastInst, GetElementPtrInst, AllocaInst, ExtractValueInst, InsertValueInst,
             ReturnInst>(instruction) ||
         (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic());
}

/// The flop marks and the sums that only they use, which must not change what is trivial.
SmallSetVector<const Value *, 8> flopCounting(const llvm::Function &function) {
  SmallSetVector<const Value *, 8> counting;
  for (const Instruction &instruction : instructions(function))
    if (markOf(instruction) == Mark::Flops)
      counting.insert(&instruction);
  for (std::size_t next = 0; next < counting.size(); ++next)
    for (const Value *operand : cast<Instruction>(counting[next])->operand_values())
      if (isa<PHINode, SelectInst, BinaryOperator>(operand) &&
          all_of(operand->users(), [&](const User *user) { return counting.contains(user); }))
        counting.insert(operand);
  return counting;
}

bool canReturnAvoiding(const llvm::Function &function,
                       df_iterator_default_set<const BasicBlock *> &avoided) {
  return any_of(depth_first_ext(&function.getEntryBlock(), avoided),
                [](const BasicBlock *block) { return isa<ReturnInst>(block->getTerminator()); });
}

/// The time of such a call stays in view when its caller is folded.
bool callsMarkedFunction(const CallBase &call) {
  llvm::Function *callee = call.getCalledFunction();
  return callee != nullptr && !callee->isDeclaration() &&
         markOf(startOfBody(*callee)) == Mark::Enter;
}

/// Small and loop-free, leaving aside the ways that throw or abort. A static or inline function may
/// make calls if it can also return without any, as when it refills a buffer. One of C++'s inline
/// functions or templates may also just forward to another selected function, and only that can be
/// recursive.
bool isTrivial(const llvm::Function &function, const GlobalVariable &descriptor,
               const TargetLibraryInfo &libraryInfo) {
  SmallVector<const CallBase *> calls;
  df_iterator_default_set<const BasicBlock *> calling;
  const auto counting = flopCounting(function);
  unsigned size = 0;
  for (const BasicBlock *block : returningBlocks(function))
    for (const Instruction &instruction : *block) {
      if (isFree(instruction) || counting.contains(&instruction) ||
          is_contained(instruction.operand_values(), &descriptor))
        continue;
      if (++size > trivialInstructions)
        return false;
      if (const auto *call = dyn_cast<CallBase>(&instruction);
          call != nullptr && !isBrief(*call, libraryInfo)) {
        calls.push_back(call);
        calling.insert(block);
      }
    }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  if (!backEdges.empty())
    return false;
  if (calls.size() == 1 && size <= forwarderInstructions && function.hasLinkOnceODRLinkage() &&
      calls.front()->getCalledFunction() != &function && callsMarkedFunction(*calls.front()))
    return true;
  return (calls.empty() ||
          (function.isDiscardableIfUnused() && size <= trivialInstructionsWithCalls)) &&
         (calls.empty() || !function.hasFnAttribute(recursiveAttribute)) &&
         canReturnAvoiding(function, calling);
}

} // namespace

void allowFolding(llvm::Function &function, const GlobalVariable &descriptor, bool isRecursive) {
  // Within a cycle, a function may be judged too late to get its always_inline back.
  if (isRecursive && function.hasFnAttribute(Attribute::AlwaysInline))
    return;
  if (isRecursive)
    function.addFnAttr(recursiveAttribute);
  function.addFnAttr(descriptorAttribute, descriptor.getName());
  // Otherwise it would be inlined before it is simplified, and never judged.
  if (function.hasFnAttribute(Attribute::AlwaysInline)) {
    function.removeFnAttr(Attribute::AlwaysInline);
    function.addFnAttr(alwaysInlineAttribute);
  }
}

void endFolding(llvm::Function &function) {
  if (!function.hasFnAttribute(descriptorAttribute))
    return;
  function.removeFnAttr(descriptorAttribute);
  if (function.hasFnAttribute(alwaysInlineAttribute)) {
    function.removeFnAttr(alwaysInlineAttribute);
    function.addFnAttr(Attribute::AlwaysInline);
  }
}

bool dropFoldedMarks(llvm::Function &function) {
  bool changed = false;
  for (CallInst *mark : marksIn(function)) {
    const auto *descriptor =
        mark->arg_size() > 0 ? dyn_cast<GlobalVariable>(mark->getArgOperand(0)) : nullptr;
    if (descriptor == nullptr || !descriptor->hasMetadata(foldedTag))
      continue;
    if (!mark->use_empty())
      mark->replaceAllUsesWith(Constant::getNullValue(mark->getType()));
    mark->eraseFromParent();
    changed = true;
  }
  return changed;
}

// The functions of a recursive cycle are inlined into each other before they are judged, so a
// verdict is kept with the descriptor, for the marks elsewhere.
bool foldIfTrivial(llvm::Function &function, const TargetLibraryInfo &libraryInfo) {
  const bool changed = dropFoldedMarks(function);
  if (!function.hasFnAttribute(descriptorAttribute))
    return changed;
  GlobalVariable *descriptor = function.getParent()->getNamedGlobal(
      function.getFnAttribute(descriptorAttribute).getValueAsString());
  endFolding(function);
  // A copy for constant arguments says nothing about the function.
  if (descriptor == nullptr || function.getName().contains(".specialized") ||
      !isTrivial(function, *descriptor, libraryInfo))
    return changed;
  descriptor->setMetadata(foldedTag, MDNode::get(function.getContext(), {}));
  recordAsFolded(*descriptor);
  dropFoldedMarks(function);
  return true;
}

} // namespace tickwood
