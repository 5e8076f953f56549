#pragma once

namespace llvm {
class Function;
class Instruction;
class LoopInfo;
class Module;
class ScalarEvolution;
} // namespace llvm

// The steps of counting flops, in the order in which they run. Marks fix the count before the
// optimiser changes any arithmetic; the later steps make them cheap.

namespace tickwood {

/// The floating-point operations that an instruction stands for.
unsigned flopsOf(const llvm::Instruction &instruction);

/// Before any optimisation, and only if TICKWOOD_FLOPS asks: marks each run of arithmetic.
void markFlops(llvm::Module &module);

/// After each round of inlining: sums the marks in a register, and leaves one only where the call
/// path may change or be read. Returns whether it changed anything.
bool accumulateFlops(llvm::Function &function);

/// Before vectorising: replaces a loop's sum by its trip count times the flops of one trip.
/// Returns whether it changed anything.
bool hoistFlops(llvm::Function &function, const llvm::LoopInfo &loops,
                llvm::ScalarEvolution &evolution);

bool countsFlops(llvm::Function &function);

} // namespace tickwood
