#include "plugin/selection.h"

#include "plugin/device_calls.h"
#include "plugin/fingerprints.h"
#include "plugin/kernels.h"
#include "plugin/llvm_compat.h"
#include "plugin/locations.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/KnownBits.h>

namespace tickwood {
namespace {

using namespace llvm;

constexpr StringRef intactAttribute = "tickwood-intact";

struct OutlinedBody {
  llvm::Function *code = nullptr;
  StringRef construct;
  bool isUntied = false;
};

/// The function that a call into the OpenMP runtime will run.
OutlinedBody outlinedBodyOf(const CallBase &call) {
  const StringRef callee = call.getCalledOperand()->getName();
  const auto argument = [&](unsigned index) {
    return dyn_cast<llvm::Function>(call.getArgOperand(index));
  };
  if (callee.starts_with("__kmpc_fork_call"))
    return {argument(2), "parallel"};
  if (callee == "__kmpc_fork_teams")
    return {argument(2), "teams"};
  if (callee == "__kmpc_omp_task_alloc") {
    constexpr std::uint64_t tiedFlag = 1;
    const KnownBits flags = computeKnownBits(call.getArgOperand(2), call.getDataLayout());
    return {argument(5), "task", (flags.Zero.getZExtValue() & tiedFlag) != 0};
  }
  return {};
}

/// Names each region after the function in whose text it stands, at any depth of nesting. Those of
/// a library are hidden, and so give the workers' time to the code that called it.
void selectOpenMpBodies(const Candidate &opener, std::vector<SelectedFunction> &selected) {
  Declarations declarations{.hidden = true};
  if (opener.selected && !opener.kernel)
    declarations = {.eventClass = opener.selected->declarations.eventClass,
                    .hidden = opener.selected->declarations.hidden};
  SmallVector<llvm::Function *> pending{opener.code};
  SmallPtrSet<llvm::Function *, 8> seen;
  unsigned count = 0;
  while (!pending.empty())
    for (Instruction &instruction : instructions(*pending.pop_back_val())) {
      const auto *call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr)
        continue;
      llvm::Function *callee = call->getCalledFunction();
      if (callee != nullptr && isOutlinedForOpenMp(callee->getName()) && seen.insert(callee).second)
        pending.push_back(callee);
      const auto [code, construct, isUntied] = outlinedBodyOf(*call);
      if (code == nullptr)
        continue;
      if (seen.insert(code).second)
        pending.push_back(code);
      ++count;
      const unsigned line = lineNumberOf(*call);
      Function body = partOf(
          opener.identity.function,
          (construct + (line != 0 ? " at line " : " ") + Twine(line != 0 ? line : count)).str());
      if (opener.kernel) {
        body.name = body.signature = opener.kernel->function.name;
        standForLaunch(*code, opener.kernel->call->getDebugLoc());
      }
      body.kind = FunctionKind::OpenMp;
      body.symbol = code->getName();
      body.line = line;
      selected.push_back({.code = code,
                          .function = std::move(body),
                          .keeping = Keeping::Counted,
                          .declarations = declarations,
                          .isUntiedTask = isUntied});
    }
}

/// The ABI makes up to three functions of one constructor or destructor, whose symbols differ in a
/// digit. Where one calls another, only the last is counted.
bool callsNextVariant(const llvm::Function &function) {
  const StringRef symbol = function.getName();
  return symbol.starts_with("_Z") &&
         any_of(instructions(function), [&](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           const StringRef callee = call != nullptr ? call->getCalledOperand()->getName() : "";
           if (callee.size() != symbol.size() || callee <= symbol)
             return false;
           const std::size_t at = std::ranges::mismatch(symbol, callee).in1 - symbol.begin();
           const StringRef variant = symbol.substr(at - 1, 2);
           return is_contained({"C1", "D0", "D1"}, variant) && callee[at] <= '2' &&
                  symbol.substr(at + 1) == callee.substr(at + 1) &&
                  demangle(symbol) == demangle(callee);
         });
}

struct FilterJudge {
  const Filter &filter;
  std::string_view unit;
  std::string &matchedRules;

  Candidate candidateOf(llvm::Function &code, Identity identity) {
    Candidate candidate{.code = &code, .identity = std::move(identity)};
    const FilterSubject subject = consider(candidate.identity);
    const Selection selection = filter.select(subject);
    if (!selection.selected)
      return candidate;
    const Function &function = candidate.identity.function;
    Keeping keeping = selection.keepIfTrivial ? Keeping::Timed : Keeping::UnlessTrivial;
    if (function.name == "main" || code.hasFnAttribute(Attribute::NoInline))
      keeping = Keeping::Counted;
    candidate.isSelected = true;
    candidate.isNamedByFilter = selection.keepIfTrivial;
    candidate.selected = {&code, function, keeping, filter.declarations(subject)};
    return candidate;
  }

  /// A call goes with its caller, unless a rule excludes it.
  bool keeps(SelectedCall &call) {
    const Identity identity{.function = call.function, .hasLineTable = true};
    const FilterSubject subject = consider(identity);
    const Selection selection = filter.select(subject);
    call.declarations = filter.declarations(subject);
    call.isTimed |= selection.keepIfTrivial;
    return selection.selected || selection.line == 0;
  }

  FilterSubject consider(const Identity &identity) {
    const Function &function = identity.function;
    const FilterSubject subject{.name = function.name,
                                .signature = function.signature,
                                .symbol = function.symbol,
                                .file = identity.hasLineTable ? function.file : std::string_view(),
                                .unit = unit,
                                .isSystem = identity.isSystem};
    if (!matchedRules.empty())
      for (const std::uint32_t rule : filter.matchingRules(subject))
        matchedRules[rule] = '1';
    return subject;
  }
};

} // namespace

bool canInstrument(const llvm::Function &function) {
  return !function.isDeclaration() && !function.hasFnAttribute(Attribute::Naked) &&
         !function.hasFnAttribute(intactAttribute) &&
         !function.hasFnAttribute("no_caller_saved_registers");
}

bool usesOpenMp(const Module &module) {
  return any_of(module,
                [](const llvm::Function &code) { return code.getName().starts_with("__kmpc_"); });
}

SmallVector<CallBase *> changeableCallsOf(llvm::Function &callee) {
  SmallVector<CallBase *> calls;
  for (User *user : callee.users())
    if (auto *call = dyn_cast<CallBase>(user); call != nullptr &&
                                               call->getCalledOperand() == &callee &&
                                               canInstrument(*call->getFunction()))
      calls.push_back(call);
  return calls;
}

SmallVector<CallBase *> callsOutside(llvm::Function &callee) {
  return callee.isDeclaration() ? changeableCallsOf(callee) : SmallVector<CallBase *>();
}

void leaveIntact(llvm::Function &function) { function.addFnAttr(intactAttribute); }

SelectedCode selectCode(Module &module, const Filter &filter, std::string &matchedRules) {
  FilterJudge judge{filter, module.getSourceFileName(), matchedRules};
  Candidates candidates;
  for (llvm::Function &code : module)
    if (canInstrument(code) && !code.hasFnAttribute(Attribute::NoProfile))
      if (std::optional<Identity> identity = identify(code); identity && !callsNextVariant(code))
        candidates.add(judge.candidateOf(code, std::move(*identity)));

  SelectedCode selected{.calls = collapseKernels(candidates)};
  append_range(selected.calls, selectDeviceCalls(module, candidates));
  erase_if(selected.calls, [&](SelectedCall &call) { return !judge.keeps(call); });

  const bool hasRegions = usesOpenMp(module);
  for (Candidate &candidate : candidates.all()) {
    if (hasRegions && (candidate.isSelected || candidate.identity.isSystem))
      selectOpenMpBodies(candidate, selected.functions);
    if (candidate.selected)
      selected.functions.push_back(std::move(*candidate.selected));
  }
  takeFingerprints(selected);
  return selected;
}

} // namespace tickwood
