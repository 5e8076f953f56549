#pragma once

#include "common/filter/filter.h"

namespace llvm {
class Function;
} // namespace llvm

namespace tickwood {

/// Counts the objects that a function creates or destroys, if an `objects` rule says that it does.
void countObjects(llvm::Function &function, const Declarations &declarations);

} // namespace tickwood
