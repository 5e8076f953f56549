#include "plugin/device_calls.h"

#include "common/text/hash.h"
#include "plugin/call_sites.h"
#include "plugin/layers.h"
#include "plugin/probes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using namespace llvm;

/// A copy or allocation that is called asynchronous can wait too, as for pageable memory.
constexpr auto cudaWaitPrefixes = std::to_array<StringRef>(
    {"cudaDeviceSynchronize", "cudaThreadSynchronize", "cudaStreamSynchronize",
     "cudaEventSynchronize", "cudaDeviceReset", "cudaMemcpy", "cudaMemset", "cudaMalloc",
     "cudaFree", "cudaHostAlloc", "cudaHostRegister", "cudaHostUnregister", "cuCtxSynchronize",
     "cuStreamSynchronize", "cuEventSynchronize", "cuMemcpy", "cuMemsetD", "cuMemAlloc",
     "cuMemFree"});

bool isCudaWait(StringRef symbol) {
  return any_of(cudaWaitPrefixes, [&](StringRef prefix) { return symbol.starts_with(prefix); });
}

/// A program may fork after any other call, and CUPTI does not survive that.
bool mayStartCuda(StringRef symbol) {
  const auto isIn = [&](StringRef library) {
    return symbol.size() > library.size() && symbol.starts_with(library) &&
           isUpper(symbol[library.size()]);
  };
  return symbol == "__cudaPushCallConfiguration" ||
         (!symbol.contains("Get") && !symbol.contains("Version") &&
          (isCudaWait(symbol) || symbol.starts_with("cuLaunch") || symbol.starts_with("cuGraph") ||
           any_of(std::array{"cuda", "cublas", "cufft", "curand", "cusolver", "cusparse", "cudnn"},
                  isIn)));
}

/// Empty for any other function.
StringRef targetConstructOf(StringRef symbol) {
  return StringSwitch<StringRef>(symbol)
      .StartsWith("__tgt_target_kernel", "target")
      .StartsWith("__tgt_target_data_begin", "target enter data")
      .StartsWith("__tgt_target_data_end", "target exit data")
      .StartsWith("__tgt_target_data_update", "target update")
      .Default("");
}

/// Clang gives these calls no location, but passes the text `;file;function;line;column;;`.
void locateTargetCall(CallBase &call) {
  constexpr unsigned textField = 4;
  DISubprogram *scope = call.getFunction()->getSubprogram();
  const auto *place = dyn_cast<GlobalVariable>(call.getArgOperand(0));
  StringRef text;
  unsigned line = 0;
  if (scope != nullptr && place != nullptr &&
      getConstantStringInfo(place->getInitializer()->getAggregateElement(textField), text) &&
      !text.drop_back(2).rsplit(';').first.rsplit(';').second.getAsInteger(10, line))
    call.setDebugLoc(DILocation::get(call.getContext(), line, 0, scope));
}

Function cudaCall(StringRef symbol) {
  // Macros add suffixes such as _v2 and _ptds.
  const std::string name = symbol.split('_').first.str();
  return {.id = stableHash(name, static_cast<std::uint64_t>(FunctionKind::Cuda)),
          .name = name,
          .signature = name,
          .symbol = name,
          .kind = FunctionKind::Cuda};
}

} // namespace

std::vector<SelectedCall> selectDeviceCalls(Module &module, Candidates &candidates) {
  std::vector<SelectedCall> calls;
  for (llvm::Function &callee : module) {
    const StringRef construct = targetConstructOf(callee.getName());
    if (construct.empty() && !isCudaWait(callee.getName()))
      continue;
    for (CallBase *call : callsOutside(callee)) {
      if (!construct.empty())
        locateTargetCall(*call);
      if (const Candidate *caller = candidates.find(ownerOf(*call->getFunction())))
        calls.push_back({.call = call,
                         .function = construct.empty()
                                         ? cudaCall(callee.getName())
                                         : functionAt(*call, caller->identity.function, construct),
                         .isTimed = true});
    }
  }
  return calls;
}

void attachToDeviceLibraries(Module &module) {
  LLVMContext &context = module.getContext();
  Type *integer = Type::getInt32Ty(context);
  Type *pointer = PointerType::getUnqual(context);
  // NVTX's headers define this weakly, and try it once they have found no tool in the environment.
  if (GlobalVariable *tool = module.getNamedGlobal("InitializeInjectionNvtx2_fnptr");
      tool != nullptr && tool->hasWeakLinkage() && tool->getInitializer()->isNullValue())
    tool->setInitializer(cast<Constant>(
        module.getOrInsertFunction(abi::symbol::attachToNvtx, integer, pointer).getCallee()));

  SmallVector<CallBase *> calls;
  for (llvm::Function &callee : module)
    if (mayStartCuda(callee.getName()))
      append_range(calls, callsOutside(callee));
  for (CallBase *call : calls)
    callRuntime(*call, abi::symbol::usesCuda,
                module.getOrInsertFunction("dlopen", pointer, pointer, integer).getCallee());
}

} // namespace tickwood
