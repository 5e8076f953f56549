#pragma once

#include <llvm/IR/IRBuilder.h>

namespace tickwood {

/// Emits the code that common/abi/abi.h describes, for one body. Each function adds its code just
/// before `at`, and may split the block there.
class HookCode {
public:
  explicit HookCode(llvm::Function &body) : body(body), builder(body.getContext()) {}

  /// Comes before any of the others, except `savePosition` and `returnTo`.
  void enter(llvm::Instruction &at, llvm::Constant &descriptor, bool usesBlock);
  void exit(llvm::Instruction &at);
  /// The runtime does the whole job if asked, and the call alone is less code.
  void exitOutOfLine(llvm::Instruction &at);
  /// Exits and goes to `tailCall` instead, if the stack would otherwise grow without end.
  void exitIfInCycle(llvm::Instruction &at, llvm::BasicBlock &tailCall);

  /// A null `amount` adds 1.
  void count(llvm::Instruction &at, std::uint32_t counter, llvm::Value *amount);
  void moveCursor(llvm::Instruction &at, std::uint32_t site);
  /// Calls abi::symbol::enterCopy or leaveCopy, while the copy is being timed.
  void tellOfCopy(llvm::Instruction &at, std::uint32_t site, llvm::StringRef symbol);

  using Position = std::array<llvm::Value *, 2>;
  Position savePosition(llvm::Instruction &at);
  static void returnTo(llvm::Instruction &at, const Position &position);

private:
  /// The sampler and signal handlers watch some words.
  enum Access : bool { Plain, Watched };

  llvm::Value *thread();
  llvm::Value *token();
  llvm::Value *inBlock(std::int64_t offset);
  llvm::Value *load(llvm::Type *type, llvm::Value *base, std::int64_t offset,
                    Access access = Plain);
  void store(llvm::Value *value, llvm::Value *base, std::int64_t offset, Access access = Watched);
  llvm::Value *offsetBy(llvm::Value *base, std::int64_t offset);
  /// Returns the ends of the likely and the unlikely block.
  std::pair<llvm::Instruction *, llvm::Instruction *> branch(llvm::Value *isFast);
  /// Continues in a block that runs if `condition` holds.
  void ifUnlikely(llvm::Value *condition);
  llvm::Value *callPreserving(llvm::StringRef symbol, llvm::Value *argument);
  llvm::Value *assembly(const llvm::Twine &text, llvm::StringRef constraints,
                        llvm::ArrayRef<llvm::Value *> arguments = {});
  [[nodiscard]] bool isX86() const;

  llvm::Function &body;
  llvm::IRBuilder<> builder;
  /// In unoptimised code, the variable that holds it.
  llvm::Value *tokenValue = nullptr;
  llvm::Value *block = nullptr;
};

} // namespace tickwood
