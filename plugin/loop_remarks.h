#pragma once

#include <llvm/ADT/StringMap.h>

#include <memory>

namespace llvm {
struct DiagnosticHandler;
class DILocation;
class Function;
class LLVMContext;
} // namespace llvm

namespace tickwood {

/// Overhears why the vectoriser leaves loops alone. What the user has asked to see is still
/// printed.
class LoopRemarks {
public:
  /// Does nothing if it is listening already.
  void listen(llvm::LLVMContext &context);
  void stopListening(llvm::LLVMContext &context);

  /// Empty if the vectoriser gave none.
  [[nodiscard]] std::string reasonFor(const llvm::Function &body,
                                      const llvm::DILocation &loopStart) const;

private:
  class Listener;

  Listener *listener = nullptr;
  llvm::StringMap<std::string> reasons;
};

} // namespace tickwood
