#pragma once

#include "common/abi/abi.h"

#include <llvm/IR/InstrTypes.h>

// A probe notes that something happened, while the optimiser runs. It is a call of llvm.sideeffect,
// which costs nothing and touches no memory, so it changes no decision and follows a function's
// body wherever that is copied. Its debug location then says into what it was inlined.

namespace tickwood {

struct Probe {
  enum Kind : std::uint8_t {
    // These stand for the abi::Quantity of the same name.
    Calls,
    Flops,
    LoadedBytes,
    StoredBytes,
    /// Keeps a function that a filter names open until it returns.
    End,
  };

  Kind kind;
  /// For Calls and End the function's id, and otherwise the amount.
  std::uint64_t value;
};

void insertProbe(Probe probe, llvm::Instruction &before);

std::optional<Probe> probeOf(const llvm::Value &value);

/// In the order of the function's blocks.
llvm::SmallVector<llvm::CallInst *> probesIn(llvm::Function &function);

/// Adds an opaque copy of `probe` that stands for `times` of it. The vectoriser drops an ordinary
/// probe, and leaves alone a loop that has an opaque one.
void insertRepeated(const llvm::CallInst &probe, llvm::Value &times, llvm::Instruction &before);

void insertProbe(Probe probe, llvm::Value &times, llvm::Instruction &before);

/// Replaces an ordinary probe by an opaque one.
void makeOpaque(llvm::CallInst &probe);

/// How many times the probe counts; null for once.
llvm::Value *timesOf(const llvm::CallInst &probe);

void eraseProbeDeclaration(llvm::Module &module);

/// Whether counts must be in memory before it: it may read them, open a stage, or never return.
bool endsRun(const llvm::Instruction &instruction);

/// Inserts a plain call to a function of the runtime that returns nothing.
void callRuntime(llvm::Instruction &before, llvm::StringRef symbol,
                 llvm::ArrayRef<llvm::Value *> arguments = {});

llvm::Instruction &startOfBody(llvm::Function &function);

} // namespace tickwood
