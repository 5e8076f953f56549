#pragma once

// All that differs between the versions of LLVM that Tickwood serves, and all that Tickwood assumes
// about the names that LLVM gives to functions of its own making.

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

inline llvm::Function *declareIntrinsic(llvm::Module &module, llvm::Intrinsic::ID id) {
#if LLVM_VERSION_MAJOR >= 20
  return llvm::Intrinsic::getOrInsertDeclaration(&module, id);
#else
  return llvm::Intrinsic::getDeclaration(&module, id);
#endif
}

/// Without what tells clones apart, such as `.specialized.1` or the targets of target_clones.
inline llvm::StringRef withoutCloneSuffix(llvm::StringRef symbol) {
  return symbol.split('.').first;
}

inline bool isOutlinedForOpenMp(llvm::StringRef symbol) { return symbol.contains(".omp"); }

enum class CoroutinePiece : std::uint8_t { Start, Resume, Destroy };

inline CoroutinePiece coroutinePieceOf(llvm::StringRef symbol) {
  if (symbol.ends_with(".destroy") || symbol.ends_with(".cleanup"))
    return CoroutinePiece::Destroy;
  return symbol.ends_with(".resume") ? CoroutinePiece::Resume : CoroutinePiece::Start;
}

inline bool isMadeByLlvm(llvm::StringRef symbol) {
  return symbol.starts_with('.') || isOutlinedForOpenMp(symbol) || symbol.contains(".resolver") ||
         symbol.contains(".__await_suspend_wrapper");
}

} // namespace tickwood
