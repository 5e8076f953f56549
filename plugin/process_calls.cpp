#include "plugin/process_calls.h"

#include "plugin/frames.h"
#include "plugin/marks.h"
#include "plugin/selection.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Null if the module has a function of its own by that name.
llvm::Function *libraryFunction(Module &module, StringRef name) {
  llvm::Function *function = module.getFunction(name);
  return function != nullptr && function->isDeclaration() ? function : nullptr;
}

SmallVector<CallBase *> callsTo(Module &module, StringRef name) {
  SmallVector<CallBase *> calls;
  if (llvm::Function *function = libraryFunction(module, name))
    for (User *user : function->users())
      if (auto *call = dyn_cast<CallBase>(user); call != nullptr &&
                                                 call->getCalledOperand() == function &&
                                                 canInstrument(*call->getFunction()))
        calls.push_back(call);
  return calls;
}

void redirect(Module &module, StringRef name, unsigned parameterCount, StringRef replacement) {
  for (CallBase *call : callsTo(module, name))
    if (call->arg_size() == parameterCount)
      call->setCalledFunction(module.getOrInsertFunction(replacement, call->getFunctionType()));
}

void announceEnding(Module &module, StringRef name, StringRef ending) {
  for (CallBase *call : callsTo(module, name))
    callRuntime(*call, "tickwood_process_ending", IRBuilder<>(call).CreateGlobalString(ending));
}

} // namespace

void watchProcessCalls(Module &module) {
  // A program may have a function of its own by this name, in another file.
  if (const llvm::Function *signal = module.getFunction("signal");
      signal != nullptr && signal->getReturnType()->isPointerTy())
    redirect(module, "signal", 2, "tickwood_signal");
  redirect(module, "sigaction", 3, "tickwood_sigaction");
  redirect(module, "__sysv_signal", 2, "tickwood_sysv_signal");

  for (const StringRef name : {"_exit", "_Exit"})
    announceEnding(module, name, "_exit");
  for (const StringRef name :
       {"execl", "execle", "execlp", "execv", "execve", "execvp", "execvpe", "execveat", "fexecve"})
    announceEnding(module, name, "exec");

  redirect(module, "pthread_create", 4, "tickwood_pthread_create");
  for (CallBase *call : callsTo(
           module,
           "_ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE"))
    callRuntime(*call, "tickwood_std_thread_starting", call->getArgOperand(1));

  for (CallBase *call : callsTo(module, "swapcontext")) {
    markReturn(*call);
    callRuntime(*call, "tickwood_leave_fiber", call->getArgOperand(0));
  }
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
      callRuntime(startOfBody(resolver), "tickwood_resolving");
    leaveIntact(resolver);
  }
}

} // namespace tickwood
