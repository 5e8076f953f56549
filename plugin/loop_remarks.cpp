#include "plugin/loop_remarks.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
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

std::string keyOfLoop(const llvm::Function &body, const DILocation &start) {
  return keyOfLoop(body, start.getFilename(), start.getLine(), start.getColumn());
}

/// Clang records where a loop's statement is. In Flang's code only the latch tells, and only until
/// the loop is vectorised.
void recordStatement(const Loop &loop) {
  MDNode *id = loop.getLoopID();
  const BasicBlock *latch = loop.getLoopLatch();
  if (latch == nullptr || (id != nullptr && any_of(id->operands(), [](const MDOperand &part) {
                             return isa<DILocation>(part);
                           })))
    return;
  if (DILocation *at = latch->getTerminator()->getDebugLoc(); at != nullptr && at->getLine() != 0)
    loop.setLoopID(makePostTransformationMetadata(at->getContext(), id, {}, {at}));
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
    if (const DiagnosticLocation at = remark.getLocation(); at.isValid()) {
      Verdict &verdict = owner.verdicts[keyOfLoop(remark.getFunction(), at.getRelativePath(),
                                                  at.getLine(), at.getColumn())];
      if (verdict.reason.empty())
        verdict.reason = cause;
      for (const auto &argument : remark.getArgs())
        if (argument.Key == "VectorizationFactor")
          to_integer(argument.Val, verdict.width);
    }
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

void LoopRemarks::noteLoops(const llvm::Function &body, const LoopInfo &loops) {
  for (const Loop *loop : loops.getLoopsInPreorder()) {
    recordStatement(*loop);
    if (const DILocation *start = loop->getStartLoc(); start != nullptr && !loop->isInnermost())
      verdicts[keyOfLoop(body, *start)].wasOuter = true;
  }
}

LoopRemarks::Verdict LoopRemarks::verdictOn(const llvm::Function &body,
                                            const DILocation &loopStart) const {
  return verdicts.lookup(keyOfLoop(body, loopStart));
}

} // namespace tickwood
