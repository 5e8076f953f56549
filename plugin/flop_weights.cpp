#include "plugin/flop_weights.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

namespace tickwood {
namespace {

using namespace llvm;

/// A scalable vector counts the lanes that it is sure to have.
unsigned lanesOf(const Type *type) {
  const auto *vector = dyn_cast<VectorType>(type);
  return vector != nullptr ? vector->getElementCount().getKnownMinValue() : 1;
}

/// Six multiplications, three additions and two divisions, as Clang emits with -ffast-math.
constexpr unsigned complexDivisionFlops = 11;

/// What Clang emits as an instruction under some flags must count the same as a call.
unsigned flopsOfLibraryCall(StringRef name) {
  if (is_contained({"sqrt", "sqrtf", "sqrtl", "fmod", "fmodf", "fmodl"}, name))
    return 1;
  if (is_contained({"fma", "fmaf", "fmal"}, name))
    return 2;
  return is_contained({"__divsc3", "__divdc3", "__divxc3", "__divtc3"}, name) ? complexDivisionFlops
                                                                              : 0;
}

/// For one word of an intrinsic's name, such as the third of llvm.x86.avx512.add.pd.512.
unsigned flopsPerLane(StringRef word) {
  if (is_contained({"fma", "fmuladd", "vfmadd", "vfmaddsub"}, word))
    return 2;
  return is_contained({"fadd", "fsub", "fmul", "fdiv", "frem", "sqrt", "faddp", "add", "sub", "mul",
                       "div", "addsub", "hadd", "hsub", "rcp", "rcp14", "rsqrt", "rsqrt14"},
                      word)
             ? 1
             : 0;
}

/// In each 128 bits: a product for each bit set in the mask's upper half, and their sum.
unsigned flopsOfDotProduct(const IntrinsicInst &call) {
  const unsigned width = 128 / call.getType()->getScalarSizeInBits();
  const std::uint64_t mask = cast<ConstantInt>(call.getArgOperand(2))->getZExtValue();
  const unsigned products = std::popcount((mask >> 4) & ((1U << width) - 1));
  return lanesOf(call.getType()) / width * (products + width - 1);
}

unsigned flopsOfIntrinsic(const IntrinsicInst &call) {
  if (!call.getType()->isFPOrFPVectorTy())
    return 0;
  SmallVector<StringRef> words;
  call.getCalledFunction()->getName().split(words, '.');
  const auto hasAny = [&](std::initializer_list<StringRef> wanted) {
    return any_of(words, [&](StringRef word) { return is_contained(wanted, word); });
  };
  if (hasAny({"dp", "dppd", "dpps"}))
    return flopsOfDotProduct(call);
  unsigned perLane = 0;
  for (const StringRef word : words)
    perLane = std::max(perLane, flopsPerLane(word));
  if (perLane != 0 && hasAny({"reduce"}))
    return lanesOf(call.getArgOperand(call.arg_size() - 1)->getType()) - 1;
  // These work on the first lane alone.
  return hasAny({"ss", "sd", "sh"}) ? perLane : perLane * lanesOf(call.getType());
}

} // namespace

unsigned flopsOf(const Instruction &instruction) {
  if (isa<BinaryOperator>(instruction) && instruction.getType()->isFPOrFPVectorTy())
    return lanesOf(instruction.getType());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return is_contained({AtomicRMWInst::FAdd, AtomicRMWInst::FSub}, update->getOperation()) ? 1 : 0;
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return flopsOfIntrinsic(*intrinsic);
  const auto *call = dyn_cast<CallBase>(&instruction);
  const llvm::Function *callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() ? flopsOfLibraryCall(callee->getName()) : 0;
}

} // namespace tickwood
