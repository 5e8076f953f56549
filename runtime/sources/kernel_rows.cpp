#include "runtime/sources/kernel_rows.h"

#include "common/model/kernels.h"
#include "common/text/hash.h"

#include <set>

namespace tickwood::runtime {
namespace {

bool isHiddenRegion(const Function &function) {
  return function.kind == FunctionKind::OpenMp && function.hidden;
}

/// The share of a launch that a pool gives back to the thread that made it.
bool continuesLaunch(const CallTree &tree, const CallPath &path) {
  return path.metrics.calls == 0 && tree[path.parent].function == path.function;
}

void settleKernelRows(FunctionTable &functions, CallTree &tree) {
  std::set<FunctionIndex> labelled;
  bool needsSettling = false;
  for (const CallPath &path : tree.paths().subspan(1)) {
    const Function &function = functions[path.function];
    if (path.parent == rootPath)
      needsSettling |= isHiddenRegion(function);
    else if (isLaunch(function))
      needsSettling |= continuesLaunch(tree, path);
    else if (isKernelLabel(function) && isLaunch(functions[tree[path.parent].function]))
      labelled.insert(tree[path.parent].function);
  }
  if (labelled.empty() && !needsSettling)
    return;

  CallTree settled;
  remap(tree, [&](PathIndex path, PathIndex caller) {
    FunctionIndex function = tree[path].function;
    if (caller != rootPath &&
        (labelled.contains(function) ||
         (isLaunch(functions[function]) && continuesLaunch(tree, tree[path])))) {
      function = noFunction;
    } else if (caller == rootPath && isHiddenRegion(functions[function])) {
      Function shown = functions[function];
      shown.id = stableHash("shown", shown.id);
      shown.hidden = false;
      function = functions.add(std::move(shown));
    }
    return Destination{settled, caller, function};
  });
  tree = std::move(settled);
}

struct KernelRows final : Observer {
  void collect(Profile &profile) override {
    for (ThreadDetail &thread : profile.processes.front().threads)
      settleKernelRows(profile.functions, thread.tree);
  }
};

} // namespace

Observer &kernelRows() {
  static constinit KernelRows instance;
  return instance;
}

} // namespace tickwood::runtime
