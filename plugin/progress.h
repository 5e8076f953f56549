#pragma once

#include <llvm/IR/Module.h>

namespace tickwood {

/// Named metadata that records how far a module has come, so that no step runs twice.
class Progress {
public:
  enum Step : std::uint8_t { FlopsProbed, Probed, ToFinish, ToLower };

  explicit Progress(llvm::Module &module) : module(module) {}

  [[nodiscard]] bool has(Step step) const { return module.getNamedMetadata(tags[step]) != nullptr; }

  /// Returns whether it was not set before.
  bool set(Step step) {
    const bool isNew = !has(step);
    module.getOrInsertNamedMetadata(tags[step]);
    return isNew;
  }

  /// Returns whether it was set.
  bool clear(Step step) {
    llvm::NamedMDNode *tag = module.getNamedMetadata(tags[step]);
    if (tag != nullptr)
      tag->eraseFromParent();
    return tag != nullptr;
  }

private:
  static constexpr std::array<llvm::StringRef, 4> tags{"tickwood.flops", "tickwood.probed",
                                                       "tickwood.unfinished", "tickwood.unlowered"};
  llvm::Module &module;
};

} // namespace tickwood
