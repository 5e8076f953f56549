#include "plugin/folding.h"

#include "plugin/descriptors.h"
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
constexpr StringRef alwaysInlineAttribute = "tickwood-alwaysinline";

/// Some ten nanoseconds of work.
constexpr unsigned trivialInstructions = 80;
constexpr unsigned trivialInstructionsWithCalls = 40;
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

/// The blocks that do not end in a throw or an abort.
df_iterator_default_set<const BasicBlock *> returningBlocks(const llvm::Function &function) {
  df_iterator_default_set<const BasicBlock *> blocks;
  for (const BasicBlock &last : function)
    if (isa<ReturnInst>(last.getTerminator()))
      for (const BasicBlock *block : inverse_depth_first_ext(&last, blocks))
        std::ignore = block;
  return blocks;
}

bool canReturnAvoiding(const llvm::Function &function,
                       df_iterator_default_set<const BasicBlock *> &avoided) {
  return any_of(depth_first_ext(&function.getEntryBlock(), avoided),
                [](const BasicBlock *block) { return isa<ReturnInst>(block->getTerminator()); });
}

/// Small and loop-free, leaving aside the ways that throw or abort. A static or inline function may
/// make calls if it can also return without any, as when it refills a buffer.
bool isTrivial(const llvm::Function &function, const GlobalVariable &descriptor,
               const TargetLibraryInfo &libraryInfo) {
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
          call != nullptr && !isBrief(*call, libraryInfo))
        calling.insert(block);
    }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdges;
  FindFunctionBackedges(function, backEdges);
  return backEdges.empty() &&
         (calling.empty() ||
          (function.isDiscardableIfUnused() && size <= trivialInstructionsWithCalls)) &&
         canReturnAvoiding(function, calling);
}

} // namespace

void allowFolding(llvm::Function &function, const GlobalVariable &descriptor) {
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

bool foldIfTrivial(llvm::Function &function, const TargetLibraryInfo &libraryInfo) {
  if (!function.hasFnAttribute(descriptorAttribute))
    return false;
  GlobalVariable *descriptor = function.getParent()->getNamedGlobal(
      function.getFnAttribute(descriptorAttribute).getValueAsString());
  endFolding(function);
  if (descriptor == nullptr || !isTrivial(function, *descriptor, libraryInfo))
    return false;

  SmallVector<Instruction *> marks;
  for (User *user : descriptor->users())
    if (auto *mark = dyn_cast<Instruction>(user))
      marks.push_back(mark);
  // A copy of the body elsewhere stays counted, and so must this one.
  if (any_of(marks, [&](const Instruction *mark) { return mark->getFunction() != &function; }))
    return false;
  for (Instruction *mark : marks) {
    if (!mark->use_empty())
      mark->replaceAllUsesWith(Constant::getNullValue(mark->getType()));
    mark->eraseFromParent();
  }
  recordAsFolded(*descriptor);
  return true;
}

} // namespace tickwood
