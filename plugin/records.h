#pragma once

#include "common/abi/function.h"
#include "common/filter/filter.h"

namespace llvm {
class Constant;
class Module;
} // namespace llvm

namespace tickwood {

/// Adds the function's abi::FunctionRecord. The linker keeps one of each id.
void emitRecord(llvm::Module &module, const Function &function, const Declarations &declarations);
/// A brief one, which says that the function was folded.
void emitFoldedRecord(llvm::Module &module, const Function &function,
                      const Declarations &declarations);

/// Keeps the records, although nothing refers to them yet.
void keepRecords(llvm::Module &module);

/// That of a function with a probe. Under link-time optimisation it may be in another module.
llvm::Constant *recordOf(llvm::Module &module, std::uint64_t id);

/// Adds the constructor and destructor that announce the records of an executable or library.
void emitRegistration(llvm::Module &module);

/// Adds a constructor that tells the runtime which rules matched in this module.
void emitFilterUsage(llvm::Module &module, const Filter &filter, const std::string &matchedRules);

} // namespace tickwood
