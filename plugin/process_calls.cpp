#include "plugin/process_calls.h"

#include "plugin/probes.h"
#include "plugin/selection.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

SmallVector<CallBase *> callsTo(Module &module, StringRef name) {
  llvm::Function *callee = module.getFunction(name);
  return callee != nullptr ? callsOutside(*callee) : SmallVector<CallBase *>();
}

struct Replaced {
  StringRef name;
  unsigned parameterCount;
};

constexpr auto replacedFunctions = std::to_array<Replaced>({{"signal", 2},
                                                            {"__sysv_signal", 2},
                                                            {"sigaction", 3},
                                                            {"sigprocmask", 3},
                                                            {"pthread_sigmask", 3},
                                                            {"pthread_create", 4},
                                                            {"swapcontext", 2},
                                                            {"_Fork", 0},
                                                            {"chroot", 1}});

void announceEnding(Module &module, StringRef name, StringRef ending) {
  for (CallBase *call : callsTo(module, name))
    callRuntime(*call, abi::symbol::processEnding, IRBuilder<>(call).CreateGlobalString(ending));
}

} // namespace

void watchProcessCalls(Module &module) {
  for (const auto &[name, parameterCount] : replacedFunctions)
    for (CallBase *call : callsTo(module, name))
      // A program may have a function of its own by such a name, in another file.
      if (call->arg_size() == parameterCount &&
          call->getType()->isPointerTy() == name.ends_with("signal"))
        call->setCalledFunction(module.getOrInsertFunction(
            (abi::symbol::replacementPrefix + name).str(), call->getFunctionType()));

  for (const StringRef name : {"_exit", "_Exit"})
    announceEnding(module, name, "_exit");
  for (const StringRef name :
       {"execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe", "execveat", "fexecve"})
    announceEnding(module, name, "exec");

  for (CallBase *call : callsTo(
           module,
           "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE"))
    callRuntime(*call, abi::symbol::stdThreadStarting, call->getArgOperand(1));
}

void announceTaskPart(llvm::Function &task) {
  // In OpenMP's kmp_task_t, it follows two pointers.
  constexpr std::uint64_t partOffset = 16;
  Instruction &start = startOfBody(task);
  IRBuilder<> builder(&start);
  callRuntime(
      start, abi::symbol::taskPart,
      builder.CreateLoad(builder.getInt32Ty(),
                         builder.CreatePtrAdd(task.getArg(1), builder.getInt64(partOffset))));
}

void announceResolvers(Module &module) {
  const auto callsFunction = [](const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    return call != nullptr && !isa<IntrinsicInst>(call) && !call->isInlineAsm() &&
           !call->getCalledOperand()->getName().starts_with("__");
  };
  for (GlobalIFunc &ifunc : module.ifuncs()) {
    llvm::Function &resolver = *ifunc.getResolverFunction();
    if (canInstrument(resolver) && any_of(instructions(resolver), callsFunction))
      callRuntime(startOfBody(resolver), abi::symbol::resolving);
    leaveIntact(resolver);
  }
}

} // namespace tickwood
