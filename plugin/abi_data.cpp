#include "plugin/abi_data.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace tickwood {

using namespace llvm;

GlobalVariable &AbiData::emit(Module &module, const Twine &name) const {
  Type *word = Type::getInt32Ty(module.getContext());
  Type *address = Type::getInt64Ty(module.getContext());
  ArrayType *type = ArrayType::get(word, words.size());
  auto &global = *new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage,
                                     nullptr, name);
  global.setAlignment(Align(alignof(Word)));
  keepNear(global);
  auto elements = map_to_vector(words, [&](Word value) { return ConstantInt::get(word, value); });
  for (const auto &[holder, offset, target] : links) {
    Constant *start = ConstantExpr::getGetElementPtr(Type::getInt8Ty(module.getContext()), &global,
                                                     ConstantInt::get(address, holder));
    elements[(holder + offset) / sizeof(Word)] =
        ConstantExpr::getTrunc(ConstantExpr::getSub(ConstantExpr::getPtrToInt(target, address),
                                                    ConstantExpr::getPtrToInt(start, address)),
                               word);
  }
  global.setInitializer(ConstantArray::get(type, elements));
  return global;
}

} // namespace tickwood
