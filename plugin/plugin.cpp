#include "plugin/marks.h"
#include "plugin/passes.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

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
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const bool changed =
        markCoroutinePiece(function) ||
        foldIfTrivial(function, analyses.getResult<TargetLibraryAnalysis>(function));
    return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

struct LowerPass : PassInfoMixin<LowerPass> {
  static PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    finishMarking(module);
    auto &functionAnalyses =
        analyses.getResult<FunctionAnalysisManagerModuleProxy>(module).getManager();
    for (Function &function : module)
      if (!function.isDeclaration())
        lowerMarks(function, functionAnalyses.getResult<TargetIRAnalysis>(function));
    eraseMarkDeclarations(module);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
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

void registerPasses(PassBuilder &builder) {
  builder.registerPipelineEarlySimplificationEPCallback(
      [](ModulePassManager &passes, OptimizationLevel level, auto... /*phase*/) {
        passes.addPass(MarkPass{.isOptimising = level != OptimizationLevel::O0});
      });
  builder.registerScalarOptimizerLateEPCallback(
      [](FunctionPassManager &passes, OptimizationLevel /*level*/) { passes.addPass(FoldPass()); });
  builder.registerOptimizerLastEPCallback([](ModulePassManager &passes, OptimizationLevel /*level*/,
                                             auto... /*phase*/) { passes.addPass(LowerPass()); });
  builder.registerPipelineParsingCallback(addNamedPass);
}

} // namespace
} // namespace tickwood

extern "C" [[gnu::visibility("default")]] llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Tickwood", TICKWOOD_VERSION, tickwood::registerPasses};
}
