#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/Twine.h>
#include <llvm/IR/GlobalVariable.h>

#include <bit>

namespace tickwood {

/// Builds a global from the structures of common/abi/abi.h, so that their layout stands only there.
class AbiData {
public:
  template <typename Structure> void append(const Structure &structure) {
    static_assert(std::has_unique_object_representations_v<Structure>, "it must have no padding");
    lastStart = words.size() * sizeof(Word);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the structure may be one word.
    using Words = std::array<Word, sizeof(Structure) / sizeof(Word)>;
    llvm::append_range(words, std::bit_cast<Words>(structure));
  }

  /// Points the abi::Relative at `offset` in the latest structure to `target`, unless that is null.
  void point(std::size_t offset, llvm::Constant *target) {
    if (target != nullptr)
      links.push_back({lastStart, offset, target});
  }

  /// Private and constant; the caller may change both.
  llvm::GlobalVariable &emit(llvm::Module &module, const llvm::Twine &name) const;

private:
  using Word = std::uint32_t;

  struct Link {
    std::size_t holder;
    std::size_t offset;
    llvm::Constant *target;
  };

  llvm::SmallVector<Word> words;
  llvm::SmallVector<Link> links;
  std::size_t lastStart = 0;
};

/// Under -mcmodel=large, keeps it within the reach of an abi::Relative.
inline void keepNear(llvm::GlobalVariable &global) { global.setCodeModel(llvm::CodeModel::Small); }

} // namespace tickwood
