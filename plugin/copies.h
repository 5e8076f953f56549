#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

namespace llvm {
class CallInst;
class DILocation;
class DISubprogram;
class Instruction;
} // namespace llvm

namespace tickwood {

/// The counted functions that are inlined into one body, as a tree. Copies that have the same chain
/// of callers are one. Number 0 is the body, and callers come first.
class Copies {
public:
  struct Copy {
    std::uint32_t caller = 0;
    std::uint64_t function = 0; ///< Its id; 0 for a body that is not counted.
  };

  explicit Copies(llvm::ArrayRef<llvm::CallInst *> probes);

  /// The innermost copy that holds it.
  std::uint32_t of(const llvm::Instruction &instruction);
  /// The one that a Calls probe starts.
  std::uint32_t startedBy(const llvm::CallInst &probe);

  /// The probe that stands for the call of the body itself; null if that is not counted.
  [[nodiscard]] llvm::CallInst *entryProbe() const { return ownProbe; }
  /// 0 for a function that has no probe here.
  [[nodiscard]] std::uint64_t idOf(const llvm::DISubprogram &scope) const {
    return ids.lookup(&scope);
  }

  [[nodiscard]] std::uint32_t size() const { return list.size(); }
  const Copy &operator[](std::uint32_t index) const { return list[index]; }

private:
  std::uint32_t at(const llvm::DILocation *location);
  std::uint32_t callee(std::uint32_t caller, std::uint64_t function);

  llvm::SmallVector<Copy> list{Copy()};
  llvm::CallInst *ownProbe = nullptr;
  llvm::DenseMap<const llvm::DISubprogram *, std::uint64_t> ids;
  llvm::DenseMap<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> indexes;
  llvm::DenseMap<const llvm::DILocation *, std::uint32_t> byCallSite;
};

} // namespace tickwood
