#include "plugin/trace_arguments.h"

#include "common/format/trace_format.h"
#include "plugin/probes.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// The parameters that debug information describes, by where they are kept.
using Parameters = DenseMap<const Value *, const DILocalVariable *>;

Parameters parametersOf(llvm::Function &function) {
  Parameters parameters;
  for (Instruction &instruction : instructions(function))
    for (DbgVariableRecord &record : filterDbgVars(instruction.getDbgRecordRange()))
      if (record.getVariable()->isParameter())
        parameters.try_emplace(record.getAddress(), record.getVariable());
  return parameters;
}

/// Clang copies each argument into its variable, perhaps converted, or a piece at a time.
const DILocalVariable *variableOf(const Value &value, const Parameters &parameters) {
  for (const User *user : value.users()) {
    const DILocalVariable *variable = nullptr;
    if (const auto *store = dyn_cast<StoreInst>(user))
      variable = parameters.lookup(store->getPointerOperand()->stripInBoundsConstantOffsets());
    else if (isa<CastInst>(user))
      variable = variableOf(*user, parameters);
    if (variable != nullptr)
      return variable;
  }
  return nullptr;
}

/// Without typedefs, qualifiers and enumerations.
const DIType *plainType(const DIType *type) {
  if (type == nullptr || type->getTag() == dwarf::DW_TAG_pointer_type ||
      type->getTag() == dwarf::DW_TAG_reference_type ||
      type->getTag() == dwarf::DW_TAG_rvalue_reference_type)
    return type;
  if (const auto *derived = dyn_cast<DIDerivedType>(type))
    return plainType(derived->getBaseType());
  if (type->getTag() == dwarf::DW_TAG_enumeration_type)
    return plainType(cast<DICompositeType>(type)->getBaseType());
  return type;
}

/// Fortran passes a scalar by its address, which is null if the argument is absent.
Value *loadScalar(IRBuilder<> &builder, Value *address, const DIBasicType &type) {
  const std::uint64_t bits = type.getSizeInBits();
  if (bits == 0 || bits > 64 || type.getEncoding() == dwarf::DW_ATE_complex_float)
    return address;
  Type *loaded = builder.getIntNTy(bits);
  if (type.getEncoding() == dwarf::DW_ATE_float)
    loaded = bits == 32 ? builder.getFloatTy() : builder.getDoubleTy();
  auto *zero = new GlobalVariable(*builder.GetInsertBlock()->getModule(), builder.getInt64Ty(),
                                  /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                  builder.getInt64(0), "tickwood.absent");
  return builder.CreateLoad(loaded,
                            builder.CreateSelect(builder.CreateIsNull(address), zero, address));
}

struct Word {
  trace::ArgumentType type;
  Value *value;
};

std::optional<Word> wordOf(IRBuilder<> &builder, Value *value, bool isUnsigned) {
  Type *type = value->getType();
  Type *word = builder.getInt64Ty();
  if (type->isPointerTy())
    return Word{trace::Address, builder.CreatePtrToInt(value, word)};
  if (type->isFloatingPointTy())
    return Word{trace::Real,
                builder.CreateBitCast(builder.CreateFPCast(value, builder.getDoubleTy()), word)};
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64)
    return Word{isUnsigned ? trace::Unsigned : trace::Signed,
                builder.CreateIntCast(value, word, !isUnsigned)};
  return std::nullopt;
}

} // namespace

void traceArguments(llvm::Function &function) {
  if (function.isPresplitCoroutine())
    return;
  const Parameters parameters = parametersOf(function);
  Instruction &start = startOfBody(function);
  IRBuilder<> builder(&start);
  SmallVector<Value *> values;
  std::string names;
  unsigned position = 0;
  for (Argument &argument : function.args()) {
    position += argument.hasStructRetAttr() ? 0 : 1;
    const DILocalVariable *inPlace = parameters.lookup(&argument);
    const DILocalVariable *variable =
        inPlace != nullptr ? inPlace : variableOf(argument, parameters);
    const DIType *type = variable != nullptr ? plainType(variable->getType()) : nullptr;
    if (argument.hasStructRetAttr() || argument.hasByValAttr() ||
        isa_and_present<DICompositeType>(type) || values.size() == trace::mostArguments)
      continue;
    const auto *basic = dyn_cast_if_present<DIBasicType>(type);
    Value *value = &argument;
    if (basic != nullptr && inPlace != nullptr && argument.getType()->isPointerTy())
      value = loadScalar(builder, value, *basic);
    const bool isUnsigned =
        argument.hasZExtAttr() || argument.getType()->isIntegerTy(1) ||
        (basic != nullptr && basic->getSignedness() == DIBasicType::Signedness::Unsigned);
    const std::optional<Word> word = wordOf(builder, value, isUnsigned);
    if (!word)
      continue;
    values.push_back(word->value);
    names.append(names.empty() ? "" : "\n").append(1, word->type);
    names += variable != nullptr && !variable->getName().empty() ? variable->getName().str()
                                                                 : "arg" + std::to_string(position);
  }
  if (values.empty())
    return;

  Value *array = IRBuilder<>(&function.getEntryBlock().front())
                     .CreateAlloca(ArrayType::get(builder.getInt64Ty(), values.size()));
  for (const auto [index, value] : enumerate(values))
    builder.CreateStore(value, builder.CreateConstGEP1_64(builder.getInt64Ty(), array, index));
  // An abi::ArgumentSite.
  Constant *site = ConstantStruct::getAnon(
      {builder.getInt64(0), builder.CreateGlobalString(names), builder.getInt64(values.size())});
  callRuntime(start, abi::symbol::arguments,
              {new GlobalVariable(*function.getParent(), site->getType(), /*isConstant=*/false,
                                  GlobalValue::PrivateLinkage, site, "tickwood.arguments"),
               array});
}

} // namespace tickwood
