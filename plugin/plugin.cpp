#include "plugin/flops.h"
#include "plugin/host.h"
#include "plugin/llvm_compat.h"
#include "plugin/marks.h"
#include "plugin/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace tickwood {
namespace {

using namespace llvm;

struct MarkPass : PassInfoMixin<MarkPass> {
  bool isOptimising = true;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) const {
    markModule(module, isOptimising);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct FoldPass : PassInfoMixin<FoldPass> {
  static PreservedAnalyses run(llvm::Function &function, FunctionAnalysisManager &analyses) {
    const bool changed =
        markCoroutinePiece(function) ||
        foldIfTrivial(function, analyses.getResult<TargetLibraryAnalysis>(function));
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct FencePass : PassInfoMixin<FencePass> {
  static PreservedAnalyses run(llvm::Function &function, FunctionAnalysisManager & /*analyses*/) {
    return fenceMarks(function) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

/// Leaves the marks for the linker to lower.
struct FinishMarkingPass : PassInfoMixin<FinishMarkingPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    finishMarking(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct LowerPass : PassInfoMixin<LowerPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    finishMarking(module);
    auto &functionAnalyses =
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    for (llvm::Function &function : module)
      if (!function.isDeclaration())
        lowerMarks(function, functionAnalyses.getResult<TargetIRAnalysis>(function));
    eraseMarkDeclarations(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct MarkFlopsPass : PassInfoMixin<MarkFlopsPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) {
    markFlops(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

PreservedAnalyses keepingControlFlow(bool changed) {
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

struct AccumulateFlopsPass : PassInfoMixin<AccumulateFlopsPass> {
  static PreservedAnalyses run(llvm::Function &function, FunctionAnalysisManager & /*analyses*/) {
    return keepingControlFlow(accumulateFlops(function));
  }
};

struct HoistFlopsPass : PassInfoMixin<HoistFlopsPass> {
  static PreservedAnalyses run(llvm::Function &function, FunctionAnalysisManager &analyses) {
    return keepingControlFlow(countsFlops(function) &&
                              hoistFlops(function, analyses.getResult<LoopAnalysis>(function),
                                         analyses.getResult<ScalarEvolutionAnalysis>(function)));
  }
};

/// Lets `opt -passes=` run each step alone.
bool addNamedPass(StringRef name, ModulePassManager &passes,
                  ArrayRef<PassBuilder::PipelineElement> /*nested*/) {
  if (name == "tickwood-mark")
    passes.addPass(MarkPass());
  else if (name == "tickwood-fold")
    passes.addPass(createModuleToFunctionPassAdaptor(FoldPass()));
  else if (name == "tickwood-lower")
    passes.addPass(LowerPass());
  else
    return false;
  return true;
}

void registerFlopPasses(PassBuilder &builder) {
  builder.registerPipelineStartEPCallback(
      [](ModulePassManager &passes, auto... /*unused*/) { passes.addPass(MarkFlopsPass()); });
  builder.registerPeepholeEPCallback([](FunctionPassManager &passes, auto... /*unused*/) {
    passes.addPass(AccumulateFlopsPass());
  });
  builder.registerVectorizerStartEPCallback([](FunctionPassManager &passes, auto... /*unused*/) {
    passes.addPass(AccumulateFlopsPass());
    passes.addPass(HoistFlopsPass());
  });
}

void registerPasses(PassBuilder &builder) {
  // A linker's pipeline has no start. It must not mark what was compiled without the plugin.
  const auto isCompiling = std::make_shared<bool>(false);
  builder.registerPipelineStartEPCallback([=](auto &&.../*unused*/) { *isCompiling = true; });
  registerFlopPasses(builder);
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &passes, OptimizationLevel level, auto... /*phase*/) {
        if (*isCompiling)
          passes.addPass(MarkPass{.isOptimising = level != OptimizationLevel::O0});
      });
  builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel /*level*/) { passes.addPass(FoldPass()); });
  builder.registerVectorizerStartEPCallback(
      [](FunctionPassManager &passes, auto... /*unused*/) { passes.addPass(FencePass()); });
  const auto addLastPass = [=](ModulePassManager &passes, auto... /*levelAndPhase*/) {
    if (*isCompiling && lowersAtLinkTime())
      passes.addPass(FinishMarkingPass());
    else
      passes.addPass(LowerPass());
  };
  builder.registerOptimizerLastEPCallback(addLastPass);
  builder.registerFullLinkTimeOptimizationLastEPCallback(addLastPass);
  builder.registerPipelineParsingCallback(addNamedPass);
}

} // namespace
} // namespace tickwood

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  tickwood::requireMatchingLlvm();
  tickwood::registerAssemblyParser();
  return {LLVM_PLUGIN_API_VERSION, "Tickwood", TICKWOOD_VERSION, tickwood::registerPasses};
}
