#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <optional>

namespace llvm {
class DIFile;
class DILocation;
class DISubprogram;
class Function;
class Instruction;
class Module;
} // namespace llvm

// Once the optimiser has run, only debug locations say where an instruction came from.

namespace tickwood {

/// Gives locations to the functions that have none. They reach no object file.
void ensureLocations(llvm::Module &module, llvm::ArrayRef<llvm::Function *> functions);

/// 0 if it has none.
unsigned lineNumberOf(const llvm::Instruction &instruction);

struct SourceLine {
  const llvm::DIFile *file;
  unsigned line;
};

/// Has a library's function that runs a kernel show the line of the launch in place of its own.
void standForLaunch(llvm::Function &part, const llvm::DILocation *launch);
std::optional<SourceLine> launchOf(const llvm::Function &part);

/// The ids of the folded functions, which have no probe to carry theirs.
class FoldedIds {
public:
  struct Entry {
    llvm::Function *code;
    std::uint64_t id;
  };

  /// Keeps them in the module, where they outlast inlining, cloning and link-time optimisation.
  static void store(llvm::Module &module, llvm::ArrayRef<Entry> entries);

  explicit FoldedIds(const llvm::Module &module);

  /// 0 for any other function.
  std::uint64_t of(const llvm::DISubprogram &scope);

private:
  llvm::DenseMap<std::uint64_t, std::uint64_t> byKey;
  llvm::DenseMap<const llvm::DISubprogram *, std::uint64_t> known;
};

} // namespace tickwood
