#pragma once

#include "plugin/selection.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class Instruction;
} // namespace llvm

namespace tickwood {

/// The way from the user's code to one of their lambdas or function objects, through the templates
/// that were instantiated for its type:
///
///   step()  ->  for_all<F>()  ->  run<Policy, F>()  ->  F::operator()
///           ^ launch          layers
class Layers {
public:
  struct Layer {
    /// The callable runs in a loop or a parallel region, here or further in.
    bool repeats = false;
    /// It may run on other threads.
    bool spreads = false;
    /// It is called through a pointer, as a pool's task is.
    bool isEntry = false;
    llvm::SmallVector<llvm::Function *, 2> inner;
  };

  /// `type` is the callable's class, as the demangler spells it.
  Layers(llvm::Function &callable, llvm::StringRef type, Candidates &candidates);

  /// With the callable itself, which comes first.
  llvm::MapVector<llvm::Function *, Layer> all;
  /// The calls by which other code passes the callable to a layer.
  llvm::SmallVector<llvm::CallBase *> launches;
  /// Other code calls the callable itself.
  bool isCalledDirectly = false;

private:
  [[nodiscard]] bool isLayer(const llvm::Function &function) const;
  [[nodiscard]] bool takesCallable(const llvm::Function &function) const;
  /// Returns whether it has learnt anything of the layer that holds `user`.
  bool follow(llvm::Function &inner, llvm::Instruction &user);

  llvm::StringRef type;
  Candidates &candidates;
};

/// The function in whose text it stands: itself, unless it is an OpenMP region or task.
const llvm::Function &ownerOf(const llvm::Function &function);

} // namespace tickwood
