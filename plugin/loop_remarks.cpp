#include "plugin/loop_remarks.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Function.h>

namespace tickwood {

using namespace llvm;

namespace {

std::string keyOfLoop(const llvm::Function &body, StringRef file, unsigned line, unsigned column) {
  return (Twine(reinterpret_cast<std::uintptr_t>(&body)) + file + ":" + Twine(line) + ":" +
          Twine(column))
      .str();
}

/// Without the preamble and the advice.
std::string essenceOf(StringRef message) {
  message.consume_front("loop not vectorized: ");
  return message.split('\n').first.split(". Use ").first.rtrim('.').str();
}

} // namespace

class LoopRemarks::Listener : public DiagnosticHandler {
public:
  Listener(LoopRemarks &owner, std::unique_ptr<DiagnosticHandler> next)
      : next(std::move(next)), owner(owner) {}

  bool handleDiagnostics(const DiagnosticInfo &info) override {
    const auto *remark = dyn_cast<DiagnosticInfoIROptimization>(&info);
    if (remark != nullptr)
      overhear(*remark);
    next->HasErrors |= HasErrors;
    return (remark != nullptr && !remark->isEnabled()) || next->handleDiagnostics(info);
  }

  // Asking for the vectoriser's remarks by name would make it analyse more.
  bool isAnyRemarkEnabled() const override { return true; }
  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return next->isAnalysisRemarkEnabled(pass);
  }
  bool isMissedOptRemarkEnabled(StringRef pass) const override {
    return next->isMissedOptRemarkEnabled(pass);
  }
  bool isPassedOptRemarkEnabled(StringRef pass) const override {
    return next->isPassedOptRemarkEnabled(pass);
  }

  std::unique_ptr<DiagnosticHandler> next;

private:
  /// The cause comes first, at the instruction that is to blame, and then the verdict, at the loop.
  void overhear(const DiagnosticInfoIROptimization &remark) {
    // A cause that is always printed has no pass name.
    if (remark.getPassName() != "loop-vectorize" && !remark.getPassName().empty())
      return;
    const bool isVerdict = remark.isMissed() || remark.isPassed();
    const std::string message = remark.getMsg();
    if (cause.empty() && !remark.isPassed() && message != "loop not vectorized")
      cause = essenceOf(message);
    if (!isVerdict)
      return;
    if (const DiagnosticLocation at = remark.getLocation(); at.isValid() && !cause.empty())
      owner.reasons.try_emplace(
          keyOfLoop(remark.getFunction(), at.getRelativePath(), at.getLine(), at.getColumn()),
          cause);
    cause.clear();
  }

  LoopRemarks &owner;
  std::string cause;
};

void LoopRemarks::listen(LLVMContext &context) {
  if (listener != nullptr)
    return;
  auto own = std::make_unique<Listener>(*this, context.getDiagnosticHandler());
  listener = own.get();
  context.setDiagnosticHandler(std::move(own));
}

void LoopRemarks::stopListening(LLVMContext &context) {
  if (listener != nullptr)
    context.setDiagnosticHandler(std::move(std::exchange(listener, nullptr)->next),
                                 /*RespectFilters=*/true);
}

std::string LoopRemarks::reasonFor(const llvm::Function &body, const DILocation &loopStart) const {
  return reasons.lookup(
      keyOfLoop(body, loopStart.getFilename(), loopStart.getLine(), loopStart.getColumn()));
}

} // namespace tickwood
