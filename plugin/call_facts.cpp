#include "plugin/call_facts.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace tickwood {

using namespace llvm;

CallFacts::CallFacts(Module &module) {
  CallGraph graph(module);
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component)
    for (const CallGraphNode *node : *component) {
      const llvm::Function *function = node->getFunction();
      if (function == nullptr || function->isDeclaration())
        continue;
      if (component.hasCycle())
        recursive.insert(function);
      // LLVM infers nothing for inline functions. Here it only decides where to add cleanups, so
      // that most template code needs none.
      const auto throws = [&](const Instruction &instruction) {
        const auto *call = dyn_cast<CallBase>(&instruction);
        return call != nullptr && mayThrow(*call);
      };
      if (!function->isInterposable() && none_of(instructions(*function), throws))
        neverThrowing.insert(function);
    }
}

bool CallFacts::mayThrow(const CallBase &call) const {
  return !call.doesNotThrow() && !call.isInlineAsm() && call.getIntrinsicID() == 0 &&
         !neverThrowing.contains(call.getCalledFunction());
}

} // namespace tickwood
