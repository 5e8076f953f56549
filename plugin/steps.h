#pragma once

namespace llvm {
class Function;
class Module;
template <typename Unit, typename... Extra> class AnalysisManager;
} // namespace llvm

// The steps of instrumentation, in the order in which they run.

namespace tickwood {

class LoopRemarks;

using FunctionAnalyses = llvm::AnalysisManager<llvm::Function>;

/// Before any optimisation, and only if TICKWOOD_FLOPS asks: probes each run of arithmetic, which
/// fixes its flops before the optimiser changes it.
void probeFlops(llvm::Module &module);

/// Before inlining: chooses functions by the filter, and probes the start of those that are not
/// trivial. Leaves alone a module that is probed already, or is for a target such as a GPU.
void probeModule(llvm::Module &module, FunctionAnalyses &analyses, bool isOptimising);

/// Probes a piece of a selected coroutine, once the coroutine is split. Returns whether it did.
bool probeCoroutinePiece(llvm::Function &function);

/// Once a function is simplified: gives it the purity that it would have without probes, so that
/// its callers are optimised as they would be.
void keepPurity(llvm::Function &function, FunctionAnalyses &analyses);

/// After inlining: keeps apart the calls that different copies make to one function.
void keepCallersApart(llvm::Function &function);

/// Before vectorising, and only with TICKWOOD_FLOPS: probes the loads and stores that are left,
/// but for those of local variables. Returns whether it changed anything.
bool probeMemory(llvm::Function &function);

/// Before vectorising: takes the probes out of each innermost loop, and counts its trips instead.
/// Returns whether it changed anything.
bool hoistProbes(llvm::Function &function, FunctionAnalyses &analyses);

/// At the end of a compile: probes what is left and registers the functions.
void finishProbing(llvm::Module &module);

/// Last of all: turns probes into hooks and counters, and maps the code for the sampler.
void lowerModule(llvm::Module &module, FunctionAnalyses &analyses, const LoopRemarks &remarks);

} // namespace tickwood
