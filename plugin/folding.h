#pragma once

#include "plugin/steps.h"

#include <llvm/ADT/DenseSet.h>

namespace tickwood {

using FunctionSet = llvm::DenseSet<const llvm::Function *>;

struct Triviality {
  FunctionSet trivial;
  FunctionSet recursive;
};

/// Judges a module's functions before inlining, each with its trivial callees, so that the verdict
/// does not depend on what the optimiser does. Those in `counted` are never trivial.
Triviality judgeFunctions(llvm::Module &module, FunctionAnalyses &analyses,
                          const FunctionSet &selected, const FunctionSet &counted);

} // namespace tickwood
