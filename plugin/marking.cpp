#include "common/abi/abi.h"
#include "common/text/error.h"
#include "plugin/descriptors.h"
#include "plugin/folding.h"
#include "plugin/frames.h"
#include "plugin/heap.h"
#include "plugin/identity.h"
#include "plugin/objects.h"
#include "plugin/passes.h"
#include "plugin/process_calls.h"
#include "plugin/selection.h"
#include "plugin/trace_arguments.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace tickwood {
namespace {

using namespace llvm;

// Named metadata that records how far a module has come, so that no step runs twice.
constexpr StringRef markedTag = "tickwood.marked";
constexpr StringRef unfinishedTag = "tickwood.unfinished";

// On a coroutine, and so on its pieces: the names of the descriptors for its start and resumptions.
constexpr StringRef startAttribute = "tickwood-coroutine-start";
constexpr StringRef resumeAttribute = "tickwood-coroutine-resume";

Filter loadFilter(const Module &module) {
  const char *path = std::getenv("TICKWOOD_FILTER");
  Filter filter = path != nullptr && *path != '\0' ? Filter::load(path) : Filter();
  const bool hasLineTables = module.getNamedMetadata("llvm.dbg.cu") != nullptr;
  for (const std::string &warning : filter.warnings(hasLineTables))
    errs() << "tickwood: warning: " << warning << '\n';
  return filter;
}

/// A frame cannot stay open across a suspension, so a coroutine is marked once it is split.
void deferCoroutine(const SelectedFunction &coroutine) {
  Module &module = *coroutine.code->getParent();
  GlobalVariable &start = emitDescriptor(module, coroutine.function, coroutine.declarations);
  GlobalVariable &resume =
      emitDescriptor(module, partOf(coroutine.function, "resumed"), coroutine.declarations);
  appendToCompilerUsed(module, {&start, &resume});
  coroutine.code->addFnAttr(startAttribute, start.getName());
  coroutine.code->addFnAttr(resumeAttribute, resume.getName());
}

void markFunctions(Module &module, const Filter &filter, bool isOptimising) {
  announceResolvers(module);
  watchProcessCalls(module);
  std::string matchedRules(filter.ruleCount() <= abi::mostRulesTracked ? filter.ruleCount() : 0,
                           '0');
  const std::vector<SelectedFunction> selected = selectFunctions(module, filter, matchedRules);
  if (!matchedRules.empty())
    emitFilterUsage(module, filter, matchedRules);
  for (const SelectedFunction &entry : selected) {
    countObjects(*entry.code, entry.declarations);
    if (entry.declarations.keepsArguments)
      traceArguments(*entry.code);
  }
  const CallFacts facts(module);
  const TailCalls tailCalls = isOptimising ? isolateTailRecursion(module) : TailCalls();
  // First, so that a function's entry mark comes before its saved position.
  for (llvm::Function &code : module)
    if (canInstrument(code))
      markLandings(code);

  for (const SelectedFunction &entry : selected) {
    if (entry.code->isPresplitCoroutine()) {
      deferCoroutine(entry);
      continue;
    }
    GlobalVariable &descriptor = emitDescriptor(module, entry.function, entry.declarations);
    markFrame(*entry.code, descriptor, facts, tailCalls);
    if (isOptimising && !entry.keepIfTrivial)
      allowFolding(*entry.code, descriptor, facts.isRecursive(*entry.code));
  }
}

} // namespace

bool hasRuntime(const Module &module) {
  const Triple target(module.getTargetTriple());
  return target.isOSLinux() &&
         (target.getArch() == Triple::x86_64 || target.getArch() == Triple::aarch64);
}

void markModule(Module &module, bool isOptimising) {
  if (!hasRuntime(module) || module.getNamedMetadata(markedTag) != nullptr)
    return;
  module.getOrInsertNamedMetadata(markedTag);
  module.getOrInsertNamedMetadata(unfinishedTag);
  try {
    markFunctions(module, loadFilter(module), isOptimising);
  } catch (const Error &error) {
    module.getContext().emitError(Twine("tickwood: ") + error.what());
  }
}

bool markCoroutinePiece(llvm::Function &function) {
  if (!function.hasFnAttribute(startAttribute) || function.isPresplitCoroutine())
    return false;
  const StringRef name = function.getName();
  const StringRef descriptorName =
      function.getFnAttribute(name.ends_with(".resume") ? resumeAttribute : startAttribute)
          .getValueAsString();
  function.removeFnAttr(startAttribute);
  function.removeFnAttr(resumeAttribute);
  if (name.ends_with(".destroy") || name.ends_with(".cleanup"))
    return false;
  markFrame(function, *function.getParent()->getNamedGlobal(descriptorName));
  return true;
}

void finishMarking(Module &module) {
  NamedMDNode *unfinished = module.getNamedMetadata(unfinishedTag);
  if (unfinished == nullptr)
    return;
  unfinished->eraseFromParent();
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) {
      markCoroutinePiece(function);
      endFolding(function);
      dropFoldedMarks(function);
    }
  emitRegistration(module);
  if (const char *heap = std::getenv("TICKWOOD_HEAP"); heap != nullptr && StringRef(heap) == "1")
    interposeHeap(module);
}

} // namespace tickwood
