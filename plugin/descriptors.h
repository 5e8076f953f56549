#pragma once

#include "common/function.h"

namespace llvm {
class GlobalVariable;
class Module;
} // namespace llvm

namespace tickwood {

/// The function's abi::Descriptor. The linker keeps one of each id.
llvm::GlobalVariable &emitDescriptor(llvm::Module &module, const Function &function);

/// Replaces a descriptor that no hook uses any more with a brief record that it was folded.
void recordAsFolded(llvm::GlobalVariable &descriptor);

/// Adds the constructor and destructor that announce the descriptors of an executable or library.
void emitRegistration(llvm::Module &module);

} // namespace tickwood
