#include "runtime/sources/kernel_rows.h"

#include "common/model/kernels.h"
#include "common/text/hash.h"

#include <set>

namespace tickwood::runtime {
namespace {

bool isHiddenRegion(const Function &function) {
  return function.kind == FunctionKind::OpenMp && function.hidden;
}

void settleKernelRows(FunctionTable &functions, CallTree &tree) {
  std::set<FunctionIndex> labelled;
  bool hasOrphan = false;
  for (const CallPath &path : tree.paths().subspan(1)) {
    const Function &function = functions[path.function];
    if (path.parent == rootPath)
      hasOrphan |= isHiddenRegion(function);
    else if (isKernelLabel(function) && isLaunch(functions[tree[path.parent].function]))
      labelled.insert(tree[path.parent].function);
  }
  if (labelled.empty() && !hasOrphan)
    return;

  CallTree settled;
  remap(tree, [&](PathIndex path, PathIndex caller) {
    FunctionIndex function = tree[path].function;
    if (caller != rootPath && labelled.contains(function)) {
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
