#include "common/abi/abi.h"
#include "common/text/error.h"
#include "plugin/call_sites.h"
#include "plugin/device_calls.h"
#include "plugin/fiber_switches.h"
#include "plugin/folding.h"
#include "plugin/heap.h"
#include "plugin/identity.h"
#include "plugin/llvm_compat.h"
#include "plugin/locations.h"
#include "plugin/objects.h"
#include "plugin/openmp_loops.h"
#include "plugin/probes.h"
#include "plugin/process_calls.h"
#include "plugin/progress.h"
#include "plugin/records.h"
#include "plugin/selection.h"
#include "plugin/settings.h"
#include "plugin/steps.h"
#include "plugin/trace_arguments.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>

namespace tickwood {
namespace {

using namespace llvm;

// On a coroutine, and so on its pieces: the ids for its start and its resumptions.
constexpr StringRef startAttribute = "tickwood-coroutine-start";
constexpr StringRef resumeAttribute = "tickwood-coroutine-resume";

Filter loadFilter(const Module &module) {
  const std::string &path = compileOptions().filter;
  Filter filter = path.empty() ? Filter() : Filter::load(path);
  const bool hasLineTables = module.getNamedMetadata("llvm.dbg.cu") != nullptr;
  for (const std::string &warning : filter.warnings(hasLineTables))
    errs() << "tickwood: warning: " << warning << '\n';
  return filter;
}

/// A call cannot stay open across a suspension, so a coroutine is probed once it is split.
void deferCoroutine(const SelectedFunction &coroutine) {
  const Function resumed = partOf(coroutine.function, "resumed");
  emitRecord(*coroutine.code->getParent(), resumed, coroutine.declarations);
  coroutine.code->addFnAttr(startAttribute, utostr(coroutine.function.id));
  coroutine.code->addFnAttr(resumeAttribute, utostr(resumed.id));
}

void probeEnds(llvm::Function &function, std::uint64_t id) {
  for (BasicBlock &block : function)
    if (isa<ReturnInst>(block.getTerminator()) && block.getTerminatingMustTailCall() == nullptr)
      insertProbe({Probe::End, id}, *block.getTerminator());
}

SelectedCode select(Module &module, const Filter &filter) {
  std::string matchedRules;
  if (filter.ruleCount() <= abi::mostRulesTracked)
    for (const bool isMatched : filter.rulesThatNeedNoMatch())
      matchedRules += isMatched ? '1' : '0';
  SelectedCode selected = selectCode(module, filter, matchedRules);
  if (!matchedRules.empty())
    emitFilterUsage(module, filter, matchedRules);
  return selected;
}

Triviality judge(Module &module, FunctionAnalyses &analyses, ArrayRef<SelectedFunction> selected) {
  FunctionSet all;
  FunctionSet counted;
  for (const SelectedFunction &entry : selected) {
    all.insert(entry.code);
    if (entry.keeping >= Keeping::Counted)
      counted.insert(entry.code);
  }
  return judgeFunctions(module, analyses, all, counted);
}

/// The wrappers of intrinsics have no locations, so that they take those of their callers.
void giveLocations(Module &module, const FunctionSet &probed) {
  SmallVector<llvm::Function *> functions;
  for (llvm::Function &code : module)
    if (canInstrument(code) &&
        (!code.hasFnAttribute(Attribute::AlwaysInline) || probed.contains(&code)))
      functions.push_back(&code);
  ensureLocations(module, functions);
}

void probeFunctions(Module &module, FunctionAnalyses &analyses, bool isOptimising) {
  const Filter filter = loadFilter(module);
  announceResolvers(module);
  announceFiberSwitches(module, filter);
  watchProcessCalls(module);
  const auto [selected, calls] = select(module, filter);
  if (usesOpenMp(module))
    for_each(selected, nameWorksharingLoops);
  const Triviality verdicts = isOptimising ? judge(module, analyses, selected) : Triviality();
  FunctionSet probed;
  for (const SelectedFunction &entry : selected)
    if (entry.keeping != Keeping::Folded && !verdicts.trivial.contains(entry.code))
      probed.insert(entry.code);
  giveLocations(module, probed);
  probeCalls(calls);

  SmallVector<FoldedIds::Entry> folded;
  for (const SelectedFunction &entry : selected) {
    llvm::Function &code = *entry.code;
    if (!probed.contains(&code)) {
      emitFoldedRecord(module, entry.function, entry.declarations);
      folded.push_back({&code, entry.function.id});
      continue;
    }
    emitRecord(module, entry.function, entry.declarations);
    countObjects(code, entry.declarations);
    if (entry.declarations.keepsArguments)
      traceArguments(code);
    if (entry.isUntiedTask)
      announceTaskPart(code);
    if (entry.isPartOfCall)
      takeBackCount(code);
    if (code.isPresplitCoroutine()) {
      deferCoroutine(entry);
      continue;
    }
    insertProbe({Probe::Calls, entry.function.id}, startOfBody(code));
    // A probe after a recursive call would keep that from becoming a loop.
    if (entry.keeping == Keeping::Timed && !verdicts.recursive.contains(&code))
      probeEnds(code, entry.function.id);
  }
  FoldedIds::store(module, folded);
  keepRecords(module);
  attachToDeviceLibraries(module);
}

} // namespace

void probeModule(Module &module, FunctionAnalyses &analyses, bool isOptimising) {
  Progress progress(module);
  if (!hasRuntime(module) || !progress.set(Progress::Probed))
    return;
  progress.set(Progress::ToFinish);
  progress.set(Progress::ToLower);
  try {
    probeFunctions(module, analyses, isOptimising);
  } catch (const Error &error) {
    module.getContext().emitError(Twine("tickwood: ") + error.what());
  }
}

bool probeCoroutinePiece(llvm::Function &function) {
  if (!function.hasFnAttribute(startAttribute) || function.isPresplitCoroutine())
    return false;
  const CoroutinePiece piece = coroutinePieceOf(function.getName());
  const std::uint64_t id = function.getFnAttributeAsParsedInteger(
      piece == CoroutinePiece::Resume ? resumeAttribute : startAttribute);
  function.removeFnAttr(startAttribute);
  function.removeFnAttr(resumeAttribute);
  if (piece == CoroutinePiece::Destroy)
    return false;
  insertProbe({Probe::Calls, id}, startOfBody(function));
  return true;
}

void finishProbing(Module &module) {
  if (!Progress(module).clear(Progress::ToFinish))
    return;
  for (llvm::Function &function : module)
    if (!function.isDeclaration()) {
      probeCoroutinePiece(function);
      probeMemory(function);
    }
  emitRegistration(module);
  if (compileOptions().heap)
    interposeHeap(module);
}

} // namespace tickwood
