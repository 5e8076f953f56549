#include "plugin/kernels.h"

#include "common/text/name_forms.h"
#include "plugin/call_sites.h"
#include "plugin/layers.h"
#include "plugin/locations.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Empty unless it is a call operator.
StringRef classOfCallable(StringRef name) {
  const std::size_t at = name.rfind("::operator()");
  const StringRef rest = name.substr(at).drop_while([](char c) { return c != ')'; }).substr(1);
  return at != StringRef::npos && (rest.empty() || rest.starts_with('<')) ? name.take_front(at)
                                                                          : "";
}

bool isLambda(const Function &callable) { return shortName(callable.name).ends_with('}'); }

/// Leaves its time to its callers, and keeps its lines.
void takeIn(Candidate &lambda) {
  lambda.selected->function = partOf(lambda.identity.function, "body");
  lambda.selected->keeping = Keeping::Folded;
  lambda.selected->declarations.hidden = true;
}

class Collapser {
public:
  Collapser(Candidates &candidates, Candidate &callable, StringRef type)
      : candidates(candidates), callable(callable), layers(*callable.code, type, candidates) {}

  void run(std::vector<SelectedCall> &kernels) {
    bool isAllTakenIn = !layers.isCalledDirectly && !layers.launches.empty();
    bool isKernel = false;
    for (CallBase *call : layers.launches) {
      std::optional<SelectedCall> kernel = kernelAt(*call);
      isAllTakenIn &= kernel.has_value();
      if (!kernel)
        continue;
      isKernel = true;
      collapseBelow(*kernel);
      // One launch can have several callables.
      if (!is_contained(map_range(kernels, std::mem_fn(&SelectedCall::call)), call))
        kernels.push_back(std::move(*kernel));
    }
    // Another file may call a class's operator itself.
    if (isAllTakenIn && isLambda(callable.identity.function))
      takeIn(callable);
    else if (!isKernel)
      giveRowToEntry();
  }

private:
  [[nodiscard]] std::optional<SelectedCall> kernelAt(CallBase &call) {
    llvm::Function *launcher = call.getCalledFunction();
    const Layers::Layer &layer = layers.all[launcher];
    const Candidate *caller = candidates.find(ownerOf(*call.getFunction()));
    const Function &named = candidates.find(*launcher)->identity.function;
    // What takes no index, answers a question or serves the standard library is a callback.
    const bool isCallback =
        StringRef(callable.identity.function.signature).contains("::operator()()") ||
        (!layer.spreads && callable.code->getReturnType()->isIntegerTy()) ||
        (isStandardName(named.name) && !StringRef(named.name).contains("execution::"));
    if (!layer.repeats || isCallback || caller == nullptr || !caller->isSelected)
      return std::nullopt;
    const std::string name = shortName(named.name);
    const std::size_t scope = name.rfind("::");
    return SelectedCall{.call = &call,
                        .function = functionAt(call, caller->identity.function,
                                               name.substr(scope == name.npos ? 0 : scope + 2)),
                        .isTimed = layer.spreads};
  }

  void collapseBelow(const SelectedCall &kernel) {
    SmallSetVector<llvm::Function *, 16> reached;
    reached.insert(kernel.call->getCalledFunction());
    for (std::size_t next = 0; next < reached.size(); ++next) {
      const Layers::Layer &layer = layers.all[reached[next]];
      reached.insert(layer.inner.begin(), layer.inner.end());
      Candidate *candidate = candidates.find(*reached[next]);
      if (candidate == nullptr || candidate == &callable || candidate->kernel)
        continue;
      candidate->kernel = kernel;
      candidate->selected.reset();
      standForLaunch(*candidate->code, kernel.call->getDebugLoc());
      if (!layer.isEntry)
        continue;
      candidate->selected = {.code = candidate->code,
                             .function = kernel.function,
                             .keeping = Keeping::Counted,
                             .isPartOfCall = true};
    }
  }

  /// A pool in a library calls the user's code through a wrapper such as std::function's, with no
  /// row above it to take the time. So the wrapper is counted in place of a lambda that it just
  /// calls.
  void giveRowToEntry() {
    const auto entry = find_if(layers.all, [](const auto &layer) { return layer.second.isEntry; });
    Candidate *wrapper = entry != layers.all.end() ? candidates.find(*entry->first) : nullptr;
    if (wrapper == nullptr || wrapper->isSelected)
      return;
    const auto isCalledOnce = [](const auto &layer) {
      const auto *call = dyn_cast<CallBase>(layer.first->user_back());
      return layer.first->hasOneUse() && call != nullptr && call->getParent()->isEntryBlock();
    };
    callable.selected->keeping = Keeping::Counted;
    if (wrapper->selected || !isLambda(callable.identity.function) ||
        !std::all_of(layers.all.begin(), entry, isCalledOnce))
      return;
    wrapper->selected = callable.selected;
    wrapper->selected->code = wrapper->code;
    takeIn(callable);
  }

  Candidates &candidates;
  Candidate &callable;
  Layers layers;
};

} // namespace

std::vector<SelectedCall> collapseKernels(Candidates &candidates) {
  SmallVector<std::pair<StringRef, Candidate *>> callables;
  for (Candidate &candidate : candidates.all())
    if (candidate.isSelected && !candidate.isNamedByFilter && !candidate.code->use_empty() &&
        !candidate.code->isPresplitCoroutine())
      if (const StringRef type = classOfCallable(candidate.identity.function.name); !type.empty())
        callables.emplace_back(type, &candidate);
  // A library's own function objects have the user's in their names, and so come after them.
  std::ranges::sort(callables, {}, [](const auto &callable) {
    return std::pair(callable.first.size(), callable.second);
  });
  std::vector<SelectedCall> kernels;
  for (const auto &[type, candidate] : callables)
    if (!candidate->kernel)
      Collapser(candidates, *candidate, type).run(kernels);
  return kernels;
}

} // namespace tickwood
