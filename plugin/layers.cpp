#include "plugin/layers.h"

#include "common/text/text.h"
#include "plugin/llvm_compat.h"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Enough for the sum of a reduction.
constexpr int mostArithmeticInLayer = 2;

/// Those that mention `value`, also by way of a constant such as a virtual table.
SmallVector<Instruction *> instructionsUsing(Value &value) {
  SmallVector<Instruction *> found;
  SmallPtrSet<User *, 8> seen;
  for (SmallVector<User *> pending(value.users()); !pending.empty();) {
    User *user = pending.pop_back_val();
    if (auto *instruction = dyn_cast<Instruction>(user))
      found.push_back(instruction);
    else if (!isa<llvm::Function>(user) && seen.insert(user).second)
      append_range(pending, user->users());
  }
  return found;
}

bool isInLoop(Instruction &instruction) {
  BasicBlock *block = instruction.getParent();
  return any_of(successors(block),
                [&](BasicBlock *next) { return is_contained(depth_first(next), block); });
}

/// As a whole argument or parameter, and not as the scope of something else.
bool mentionsType(StringRef text, StringRef type) {
  for (std::size_t at = text.find(type, 1); at != StringRef::npos; at = text.find(type, at + 1)) {
    const StringRef after = text.substr(at + type.size());
    if (StringRef("<( ").contains(text[at - 1]) && !after.empty() &&
        StringRef(">),&* ").contains(after.front()))
      return true;
  }
  return false;
}

/// A template that computes or recurses is an algorithm, whose row its author wants to see.
bool isPlumbing(const llvm::Function &function) {
  int arithmetic = 0;
  for (const Instruction &instruction : instructions(function)) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledOperand() == &function)
      return false;
    if (isa<BinaryOperator, IntrinsicInst>(instruction) &&
        instruction.getType()->isFPOrFPVectorTy())
      ++arithmetic;
  }
  return arithmetic <= mostArithmeticInLayer;
}

} // namespace

const llvm::Function &ownerOf(const llvm::Function &function) {
  const llvm::Function *owner = &function;
  while (isOutlinedForOpenMp(owner->getName())) {
    const auto user = find_if(owner->users(), [&](const User *candidate) {
      return isa<Instruction>(candidate) && cast<Instruction>(candidate)->getFunction() != owner;
    });
    if (user == owner->user_end())
      break;
    owner = cast<Instruction>(*user)->getFunction();
  }
  return *owner;
}

Layers::Layers(llvm::Function &callable, StringRef type, Candidates &candidates)
    : type(type), candidates(candidates) {
  all[&callable] = {};
  for (SmallVector<llvm::Function *> pending{&callable}; !pending.empty();) {
    llvm::Function &inner = *pending.pop_back_val();
    for (Instruction *user : instructionsUsing(inner))
      if (follow(inner, *user))
        pending.push_back(user->getFunction());
  }
}

bool Layers::follow(llvm::Function &inner, Instruction &user) {
  auto *call = dyn_cast<CallBase>(&user);
  const bool isCalled = call != nullptr && call->getCalledOperand() == &inner;
  const bool isRegion = !isCalled && isOutlinedForOpenMp(inner.getName());
  const bool isCallable = &inner == all.front().first;
  all[&inner].isEntry |= !isCalled && !isRegion;
  if (!all.contains(user.getFunction()) && !isLayer(ownerOf(*user.getFunction()))) {
    isCalledDirectly |= isCallable;
    if (isCalled && !isCallable && takesCallable(inner) && !is_contained(launches, call))
      launches.push_back(call);
    return false;
  }
  const Layer below = all[&inner];
  const auto [entry, isNew] = all.try_emplace(user.getFunction());
  Layer &layer = entry->second;
  const std::pair before(layer.repeats, layer.spreads);
  layer.repeats = layer.repeats || below.repeats || isRegion || isInLoop(user);
  layer.spreads = layer.spreads || below.spreads || !isCalled;
  if (!is_contained(layer.inner, &inner))
    layer.inner.push_back(&inner);
  return isNew || before != std::pair(layer.repeats, layer.spreads);
}

bool Layers::isLayer(const llvm::Function &function) const {
  const Candidate *candidate = candidates.find(function);
  return candidate != nullptr && mentionsType(candidate->identity.function.name, type) &&
         !candidate->isNamedByFilter && (candidate->identity.isSystem || isPlumbing(function));
}

bool Layers::takesCallable(const llvm::Function &function) const {
  const Candidate *candidate = candidates.find(function);
  if (candidate == nullptr)
    return false;
  const Function &named = candidate->identity.function;
  const std::size_t start = findLinear(named.signature, named.name + '(');
  return start != notFound &&
         mentionsType(StringRef(named.signature).substr(start + named.name.size()), type);
}

} // namespace tickwood
