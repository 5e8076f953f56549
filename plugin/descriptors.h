#pragma once

#include "common/abi/function.h"
#include "common/filter/filter.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace tickwood {

/// The function's abi::Descriptor. The linker keeps one of each id.
llvm::GlobalVariable &emitDescriptor(llvm::Module &module, const Function &function,
                                     const Declarations &declarations = {});

/// Replaces a descriptor that no hook uses any more with a brief record that it was folded.
void recordAsFolded(llvm::GlobalVariable &descriptor);

/// Adds the constructor and destructor that announce the descriptors of an executable or library.
void emitRegistration(llvm::Module &module);

/// Adds a constructor that tells the runtime which rules matched in this module.
void emitFilterUsage(llvm::Module &module, const Filter &filter, const std::string &matchedRules);

} // namespace tickwood
