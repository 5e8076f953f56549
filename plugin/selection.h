#pragma once

#include "common/abi/function.h"
#include "common/filter/filter.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tickwood {

struct SelectedFunction {
  llvm::Function *code;
  Function function;
  bool keepIfTrivial;
  Declarations declarations;
};

/// The functions of `module` that the filter selects, with their OpenMP regions and tasks.
/// Sets the entry of `matchedRules` to '1' for each rule that matches some function, unless it is
/// empty.
std::vector<SelectedFunction> selectFunctions(llvm::Module &module, const Filter &filter,
                                              std::string &matchedRules);

/// Whether code may be added to the function at all.
bool canInstrument(const llvm::Function &function);

void leaveIntact(llvm::Function &function);

} // namespace tickwood
