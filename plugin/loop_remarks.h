#pragma once

#include <llvm/ADT/DenseMap.h>

#include <memory>
#include <string>

namespace llvm {
struct DiagnosticHandler;
class DILocation;
class Function;
class LLVMContext;
class Loop;
class LoopInfo;
} // namespace llvm

namespace tickwood {

/// One statement can make nested loops, as OpenMP's chunks and macros do. Those count as one.
bool holdsAnotherLoop(const llvm::Loop &loop);

/// Overhears why the vectoriser leaves loops alone. What the user has asked to see is still
/// printed.
class LoopRemarks {
public:
  struct Verdict {
    unsigned width = 0;
    std::string reason; ///< Empty if the vectoriser gave none.
    /// It passes such loops over in silence, and their inner loops may be unrolled after it.
    bool wasOuter = false;
  };

  /// Does nothing if it is listening already.
  void listen(llvm::LLVMContext &context);
  void stopListening(llvm::LLVMContext &context);

  /// To be called just before the vectoriser.
  void noteLoops(const llvm::Function &body, const llvm::LoopInfo &loops);

  [[nodiscard]] Verdict verdictOn(const llvm::Function &body,
                                  const llvm::DILocation &loopStart) const;

  bool isVectoriserOff = false;

private:
  class Listener;

  Listener *listener = nullptr;
  llvm::DenseMap<std::pair<const llvm::Function *, const llvm::DILocation *>, Verdict> verdicts;
};

} // namespace tickwood
