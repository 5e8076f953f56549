#include "plugin/fingerprints.h"

#include "common/text/hash.h"
#include "plugin/llvm_compat.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DerivedTypes.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>

#include <limits>

namespace tickwood {
namespace {

using namespace llvm;

/// Whether an edit elsewhere may change its symbol. Those of lambdas hold `$_` or `Ul`.
bool isNumbered(const llvm::Function &code) {
  const StringRef symbol = code.getName();
  return symbol.contains("$_") || symbol.contains("Ul") || isOutlinedForOpenMp(symbol);
}

class CodeHasher {
public:
  std::uint16_t fingerprintOf(const llvm::Function &code) {
    return 1 + (hashOfCode(code) % std::numeric_limits<std::uint16_t>::max());
  }

private:
  std::uint64_t hashOfCode(const llvm::Function &code) {
    if (const auto [known, isNew] = hashes.try_emplace(&code); !isNew)
      return known->second;
    SmallVector<std::uint64_t> words;
    for (const Instruction &instruction : instructions(code)) {
      words.push_back(instruction.getOpcode());
      // A failed assertion is passed its line.
      if (const auto *call = dyn_cast<CallBase>(&instruction); !call || !call->doesNotReturn())
        for (Value *operand : instruction.operands())
          words.push_back(hashOfOperand(*operand));
    }
    return hashes[&code] = stableHash(
               {reinterpret_cast<const char *>(words.data()), words.size() * sizeof words[0]});
  }

  std::uint64_t hashOfOperand(Value &operand) {
    if (const auto *integer = dyn_cast<ConstantInt>(&operand))
      return integer->getLimitedValue();
    // APFloat's inline code names data that other LLVMs lack; see `requireMatchingLlvm`.
    if (auto *real = dyn_cast<ConstantFP>(&operand)) {
      const Type *type = real->getType();
      Type *bits = IntegerType::get(type->getContext(), type->getScalarSizeInBits());
      return hashOfOperand(*ConstantExpr::getBitCast(real, type->getWithNewType(bits)));
    }
    if (const auto *code = dyn_cast<llvm::Function>(&operand))
      return isNumbered(*code) ? hashOfCode(*code) : stableHash(code->getName());
    return 0;
  }

  DenseMap<const llvm::Function *, std::uint64_t> hashes;
};

} // namespace

void takeFingerprints(SelectedCode &selected) {
  CodeHasher hasher;
  for (SelectedFunction &entry : selected.functions)
    if (isNumbered(*entry.code) && !entry.isPartOfCall)
      entry.function.fingerprint = hasher.fingerprintOf(*entry.code);
  for (SelectedCall &entry : selected.calls)
    if (const llvm::Function *launcher = entry.call->getCalledFunction();
        entry.function.kind == FunctionKind::Kernel && launcher != nullptr)
      entry.function.fingerprint = hasher.fingerprintOf(*launcher);
}

} // namespace tickwood
