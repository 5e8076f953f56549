#pragma once

#include "common/abi/function.h"
#include "common/filter/filter.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tickwood {

enum class Keeping : std::uint8_t {
  UnlessTrivial,
  Counted,
  Timed, ///< Also where it is inlined. A filter has named it.
};

struct SelectedFunction {
  llvm::Function *code;
  Function function;
  Keeping keeping;
  Declarations declarations;
  bool isUntiedTask = false;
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
