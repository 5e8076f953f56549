#pragma once

#include "common/filter/filter.h"
#include "common/function.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tickwood {

struct SelectedFunction {
  llvm::Function *code;
  Function function;
  bool keepIfTrivial;
};

/// The functions of `module` that the filter selects, with their OpenMP regions and tasks.
std::vector<SelectedFunction> selectFunctions(llvm::Module &module, const Filter &filter);

/// Whether code may be added to the function at all.
bool canInstrument(const llvm::Function &function);

void leaveIntact(llvm::Function &function);

} // namespace tickwood
