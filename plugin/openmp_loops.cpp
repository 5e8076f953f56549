#include "plugin/openmp_loops.h"

#include "common/abi/abi.h"
#include "plugin/identity.h"
#include "plugin/llvm_compat.h"
#include "plugin/locations.h"
#include "plugin/probes.h"
#include "plugin/selection.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace tickwood {

using namespace llvm;

void nameWorksharingLoops(const SelectedFunction &function) {
  if (function.function.kind != FunctionKind::Function)
    return;
  SmallSetVector<llvm::Function *, 4> parts;
  parts.insert(function.code);
  SmallVector<unsigned> regionLines;
  SmallVector<CallBase *> loops;
  for (std::size_t index = 0; index < parts.size(); ++index)
    for (Instruction &instruction : instructions(*parts[index])) {
      auto *call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr)
        continue;
      for (Value *operand : call->operands())
        if (auto *part = dyn_cast<llvm::Function>(operand);
            part != nullptr && isOutlinedForOpenMp(part->getName()))
          parts.insert(part);
      const StringRef callee = call->getCalledOperand()->getName();
      const unsigned line = lineNumberOf(*call);
      if (callee.starts_with("__kmpc_fork_"))
        regionLines.push_back(line);
      else if (line != 0 && (callee.starts_with("__kmpc_for_static_init") ||
                             callee.starts_with("__kmpc_dispatch_init")))
        loops.push_back(call);
    }
  for (CallBase *call : loops)
    if (const unsigned line = lineNumberOf(*call); !is_contained(regionLines, line))
      callRuntime(*call, abi::symbol::openMpLoop,
                  IRBuilder<>(call).CreateGlobalString(
                      partOf(function.function, "for at line " + std::to_string(line)).name));
}

} // namespace tickwood
