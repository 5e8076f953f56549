#pragma once

// All that differs between the versions of LLVM that Tickwood serves.

#include <llvm/Config/llvm-config.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace tickwood {

/// An expander that does not keep loops in LCSSA form.
inline llvm::SCEVExpander makeExpander(llvm::ScalarEvolution &evolution, const char *name) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::SCEVExpander(evolution, name, /*PreserveLCSSA=*/false);
#else
  return llvm::SCEVExpander(evolution, evolution.getDataLayout(), name, /*PreserveLCSSA=*/false);
#endif
}

} // namespace tickwood
