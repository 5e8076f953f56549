#include "plugin/host.h"
#include "plugin/llvm_compat.h"
#include "plugin/loop_remarks.h"
#include "plugin/probes.h"
#include "plugin/steps.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>

namespace tickwood {
namespace {

using namespace llvm;

/// What the steps of one pipeline share.
struct Pipeline {
  explicit Pipeline(const PassBuilder *builder) : builder(builder) {}

  const PassBuilder *builder;
  /// A linker's pipeline has no start. It must not probe what was compiled without the plugin.
  bool isCompiling = false;
  LoopRemarks remarks;
};

struct ModuleStep : PassInfoMixin<ModuleStep> {
  std::function<void(Module &, FunctionAnalyses &)> step;

  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) const {
    step(module, analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager());
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct BeforeInlining : PassInfoMixin<BeforeInlining> {
  static PreservedAnalyses run(llvm::Function &function, FunctionAnalyses &analyses) {
    keepCallersApart(function);
    keepPurity(function, analyses);
    if (!probeCoroutinePiece(function))
      return PreservedAnalyses::all();
    return PreservedAnalyses::allInSet<CFGAnalyses>();
  }
  static bool isRequired() { return true; }
};

struct BeforeVectorising : PassInfoMixin<BeforeVectorising> {
  std::shared_ptr<Pipeline> pipeline;

  PreservedAnalyses run(llvm::Function &function, FunctionAnalyses &analyses) const {
    pipeline->remarks.listen(function.getContext());
    pipeline->remarks.noteLoops(function, analyses.getResult<LoopAnalysis>(function));
    const bool hasProbed = pipeline->isCompiling && probeMemory(function);
    return hoistProbes(function, analyses) || hasProbed ? PreservedAnalyses::none()
                                                        : PreservedAnalyses::all();
  }
};

ModuleStep probing(bool isOptimising) {
  return {.step = [=](Module &module, FunctionAnalyses &analyses) {
    probeModule(module, analyses, isOptimising);
  }};
}

ModuleStep finishing(const std::shared_ptr<Pipeline> &pipeline) {
  return {.step = [=](Module &module, FunctionAnalyses &analyses) {
    pipeline->remarks.stopListening(module.getContext());
    finishProbing(module);
    if (!pipeline->isCompiling || !lowersAtLinkTime()) {
      lowerModule(module, analyses, pipeline->remarks);
      return;
    }
    // A linker without the plugin then fails, and does not drop the counts in silence.
    for (llvm::Function &function : module)
      for (CallInst *probe : probesIn(function))
        makeOpaque(*probe);
  }};
}

void registerPasses(PassBuilder &builder) {
  // A wrapper and the launcher may both name the plugin. The builder keeps its pipeline alive.
  static thread_local std::weak_ptr<Pipeline> latest;
  if (const auto known = latest.lock(); known != nullptr && known->builder == &builder)
    return;
  const auto pipeline = std::make_shared<Pipeline>(&builder);
  latest = pipeline;
  builder.registerPipelineStartEPCallback([=](ModulePassManager &passes, auto... /*level*/) {
    pipeline->isCompiling = true;
    passes.addPass(
        ModuleStep{.step = [](Module &module, FunctionAnalyses &) { probeFlops(module); }});
  });
  builder.registerPipelineEarlySimplificationEPCallback(
      [=](ModulePassManager &passes, OptimizationLevel level, auto... /*phase*/) {
        if (pipeline->isCompiling)
          passes.addPass(probing(level != OptimizationLevel::O0));
      });
  builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel /*level*/) {
        passes.addPass(BeforeInlining());
      });
  builder.registerVectorizerStartEPCallback([=](FunctionPassManager &passes,
                                                OptimizationLevel level) {
    pipeline->remarks.isVectoriserOff = level == OptimizationLevel::O1 || level.getSizeLevel() > 1;
    passes.addPass(BeforeVectorising{.pipeline = pipeline});
  });
  // Before LLVM 20, full link-time optimisation has no later place ahead of its vectoriser.
  builder.registerPeepholeEPCallback([=](FunctionPassManager &passes, auto... /*level*/) {
    if (!pipeline->isCompiling)
      passes.addPass(BeforeVectorising{.pipeline = pipeline});
  });
  const auto addLastPass = [=](ModulePassManager &passes, auto... /*levelAndPhase*/) {
    passes.addPass(finishing(pipeline));
  };
  builder.registerOptimizerLastEPCallback(addLastPass);
  builder.registerFullLinkTimeOptimizationLastEPCallback(addLastPass);
  // Lets `opt -passes=` run the first and the last step alone.
  builder.registerPipelineParsingCallback([=](StringRef name, ModulePassManager &passes,
                                              ArrayRef<PassBuilder::PipelineElement> /*nested*/) {
    if (name == "tickwood-probe")
      passes.addPass(probing(/*isOptimising=*/false));
    else if (name == "tickwood-lower")
      passes.addPass(finishing(pipeline));
    else
      return false;
    return true;
  });
}

} // namespace
} // namespace tickwood

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  tickwood::requireMatchingLlvm();
  tickwood::registerAssemblyParser();
  return {LLVM_PLUGIN_API_VERSION, "Tickwood", TICKWOOD_VERSION, tickwood::registerPasses};
}
