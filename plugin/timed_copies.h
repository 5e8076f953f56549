#pragma once

#include "plugin/copies.h"

namespace llvm {
class Function;
class LoopInfo;
} // namespace llvm

namespace tickwood {

/// Where a copy that is worth timing starts and ends. Each place is before that instruction.
struct TimedCopy {
  std::uint32_t copy;
  llvm::SmallVector<llvm::Instruction *, 1> starts;
  llvm::SmallVector<llvm::Instruction *> ends;
};

/// The optimiser mixes a copy's last instructions with its caller's, so a copy counts as open for
/// as long as one of its calls or loops lies ahead. Callees come first in the result.
/// May add blocks, after which `loops` is out of date.
llvm::SmallVector<TimedCopy> findTimedCopies(llvm::Function &body, Copies &copies,
                                             const llvm::LoopInfo &loops);

} // namespace tickwood
