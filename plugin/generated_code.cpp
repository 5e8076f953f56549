#include "plugin/generated_code.h"

#include "plugin/llvm_compat.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using llvm::StringRef;

constexpr StringRef kernelStub = "__device_stub_";

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

bool containsAny(StringRef text, std::initializer_list<StringRef> pieces) {
  return llvm::any_of(pieces, [&](StringRef piece) { return text.contains(piece); });
}

bool hasGeneratedName(StringRef symbol) {
  return isMadeByLlvm(symbol) ||
         startsWithAny(symbol, {"_ZT", "_ZGI", "_GLOBAL__", "__cxx_global_", "__clang_",
                                "__tls_init", "__omp_", "__dtor_", "__cuda", "__hip_"}) ||
         containsAny(symbol, {kernelStub, "__nv_save_fatbinhandle"});
}

bool isWrittenByNvcc(StringRef file) {
  return containsAny(file, {".cudafe1.", "nvcc_internal_", "/crt/link.stub"});
}

/// nvcc gives each kernel a host function with the kernel's name and line, which calls the stub.
bool standsForKernel(const llvm::Function &function) {
  return isWrittenByNvcc(function.getParent()->getSourceFileName()) &&
         llvm::any_of(llvm::instructions(function), [](const llvm::Instruction &instruction) {
           const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
           return call != nullptr && call->getCalledOperand()->getName().contains(kernelStub);
         });
}

} // namespace

bool isGenerated(const llvm::Function &function) {
  const llvm::DISubprogram *place = function.getSubprogram();
  return hasGeneratedName(llvm::GlobalValue::dropLLVMManglingEscape(function.getName())) ||
         (place != nullptr && isWrittenByNvcc(place->getFilename())) || standsForKernel(function);
}

} // namespace tickwood
