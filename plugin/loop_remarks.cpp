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

/// Null unless the block heads a loop that records where its statement is.
const DILocation *statementOf(const BasicBlock &header) {
  for (const BasicBlock *latch : predecessors(&header))
    if (const MDNode *id = latch->getTerminator()->getMetadata(LLVMContext::MD_loop))
      for (const MDOperand &part : id->operands())
        if (const auto *start = dyn_cast_if_present<DILocation>(part.get()))
          return start;
  return nullptr;
}

/// Clang records where a loop's statement is. In Flang's code only the latch tells, and only until
/// the loop is vectorised.
void recordStatement(const Loop &loop) {
  const BasicBlock *latch = loop.getLoopLatch();
  if (latch == nullptr || statementOf(*loop.getHeader()) != nullptr)
    return;
  if (DILocation *at = latch->getTerminator()->getDebugLoc(); at != nullptr && at->getLine() != 0)
    loop.setLoopID(makePostTransformationMetadata(at->getContext(), loop.getLoopID(), {}, {at}));
}

/// Without the preamble and the advice.
std::string essenceOf(StringRef message) {
  message.consume_front("loop not vectorized: ");
  return message.split('\n').first.split(". Use ").first.rtrim('.').str();
}

} // namespace

bool holdsAnotherLoop(const Loop &loop) {
  return any_of(loop, [&](const Loop *inner) {
    return inner->getStartLoc() != loop.getStartLoc() || holdsAnotherLoop(*inner);
  });
}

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
    // The remark's own location does not say into which call it was inlined.
    const auto *header = dyn_cast_if_present<BasicBlock>(remark.getCodeRegion());
    if (const DILocation *start = header != nullptr ? statementOf(*header) : nullptr) {
      Verdict &verdict = owner.verdicts[{&remark.getFunction(), start}];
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
    if (const DILocation *start = loop->getStartLoc(); start != nullptr && holdsAnotherLoop(*loop))
      verdicts[{&body, start}].wasOuter = true;
  }
}

LoopRemarks::Verdict LoopRemarks::verdictOn(const llvm::Function &body,
                                            const DILocation &loopStart) const {
  return verdicts.lookup({&body, &loopStart});
}

} // namespace tickwood
