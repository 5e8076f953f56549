#include "plugin/fiber_switches.h"

#include "common/abi/abi.h"
#include "plugin/probes.h"
#include "plugin/selection.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/EscapeEnumerator.h>

namespace tickwood {
namespace {

using namespace llvm;

/// Its fibers may take turns on one stack, so its first argument must tell them apart.
bool isLibacoSwitch(const llvm::Function &code) {
  return code.getName().ends_with("acosw") && code.arg_size() == 2;
}

/// Boost.Context has these, and so has Argobots inside.
bool isFcontextSwitch(StringRef symbol) {
  const StringRef start = symbol.split("_fcontext").first;
  return start != symbol && any_of(std::array{"jump", "ontop", "switch", "with_call"},
                                   [&](StringRef verb) { return start.ends_with(verb); });
}

/// A prebuilt Argobots switches within its calls about these.
bool isArgobotsCall(StringRef symbol) {
  return symbol.consume_front("ABT_") &&
         is_contained({"thread", "task", "self", "xstream", "mutex", "cond", "rwlock", "eventual",
                       "future", "barrier", "finalize"},
                      symbol.split('_').first);
}

bool isKnownSwitch(const llvm::Function &code) {
  const StringRef symbol = code.getName();
  const bool isLibco =
      symbol == "co_switch" && code.arg_size() == 1 && code.getArg(0)->getType()->isPointerTy();
  const bool isMinicoro = symbol == "_mco_switch";
  return isLibco || (code.isDeclaration() && (isFcontextSwitch(symbol) || isArgobotsCall(symbol) ||
                                              isLibacoSwitch(code) || isMinicoro));
}

bool isDeclaredSwitch(const llvm::Function &code, const Filter &filter) {
  const std::optional<Identity> identity =
      filter.declaresYields() && !code.isIntrinsic() ? identify(code) : std::nullopt;
  return identity && filter
                         .declarations({.name = identity->function.name,
                                        .signature = identity->function.signature,
                                        .symbol = identity->function.symbol})
                         .yields;
}

/// Calls `jump`, and tells the runtime before and after, also if the fiber wakes up to an
/// exception.
llvm::Function &announcing(llvm::Function &jump) {
  llvm::Function &wrapper = *llvm::Function::Create(
      jump.getFunctionType(), GlobalValue::InternalLinkage, "tickwood.switch", jump.getParent());
  const AttributeList passing = jump.getAttributes().removeFnAttributes(jump.getContext());
  wrapper.setAttributes(passing);
  wrapper.setCallingConv(jump.getCallingConv());
  // These decide which registers hold vectors.
  for (const StringRef kind : {"target-cpu", "target-features", "min-legal-vector-width"})
    if (jump.hasFnAttribute(kind))
      wrapper.addFnAttr(jump.getFnAttribute(kind));
  leaveIntact(wrapper);
  wrapper.addFnAttr(Attribute::NoInline);
  wrapper.setUWTableKind(UWTableKind::Default);
  IRBuilder<> builder(BasicBlock::Create(jump.getContext(), "", &wrapper));
  Value *saved = builder.CreateAlloca(
      ArrayType::get(builder.getPtrTy(), sizeof(abi::ThreadPosition) / sizeof(void *)));
  CallInst *call =
      builder.CreateCall(&jump, SmallVector<Value *>(make_pointer_range(wrapper.args())));
  call->setAttributes(passing);
  call->setCallingConv(jump.getCallingConv());
  builder.CreateRet(call->getType()->isVoidTy() ? nullptr : call);
  callRuntime(*call, abi::symbol::leaveFiber,
              {saved, isLibacoSwitch(jump) ? wrapper.getArg(0) : saved});
  EscapeEnumerator exits(wrapper);
  while (const IRBuilder<> *exit = exits.Next())
    callRuntime(*exit->GetInsertPoint(), abi::symbol::resumeFiber, saved);
  return wrapper;
}

/// A wrapper can pass on no variable arguments, and cannot return twice.
bool canWrap(const llvm::Function &code) {
  return !code.isVarArg() && !code.hasFnAttribute(Attribute::ReturnsTwice);
}

} // namespace

void announceFiberSwitches(Module &module, const Filter &filter) {
  SmallVector<llvm::Function *> switches;
  for (llvm::Function &code : module)
    if (canWrap(code) && (isKnownSwitch(code) || isDeclaredSwitch(code, filter))) {
      switches.push_back(&code);
      leaveIntact(code);
    }
  for (llvm::Function *jump : switches) {
    const SmallVector<CallBase *> calls = changeableCallsOf(*jump);
    llvm::Function *wrapper = calls.empty() ? nullptr : &announcing(*jump);
    for (CallBase *call : calls)
      call->setCalledOperand(wrapper);
  }
}

} // namespace tickwood
