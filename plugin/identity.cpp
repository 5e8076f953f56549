#include "plugin/identity.h"

#include "common/text/hash.h"
#include "common/text/paths.h"
#include "plugin/fortran_names.h"
#include "plugin/host.h"
#include "plugin/system_headers.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using llvm::StringRef;

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

bool containsAny(StringRef text, std::initializer_list<StringRef> pieces) {
  return llvm::any_of(pieces, [&](StringRef piece) { return text.contains(piece); });
}

bool isCompilerMade(StringRef symbol) {
  return startsWithAny(symbol, {".", "_ZT", "_GLOBAL__", "__cxx_global_", "__clang_", "__tls_init",
                                "__omp_", "__dtor_", "__device_stub__", "__cuda_", "__hip_"}) ||
         containsAny(symbol, {".omp", ".__await_suspend_wrapper", ".resolver"});
}

bool isStandardName(StringRef name) {
  return startsWithAny(name, {"std::", "__gnu_", "__cxxabiv1::", "__pstl::", "__gthread"});
}

std::string takeBuffer(char *buffer) {
  const std::unique_ptr<char, decltype(&std::free)> owner(buffer, &std::free);
  return buffer != nullptr ? buffer : "";
}

struct Names {
  std::string name;
  std::string signature;
  bool isConstructorOrDestructor = false;
};

Names demangle(StringRef symbol) {
  // What follows a dot tells clones apart, such as those of target_clones.
  const std::string plain = symbol.split('.').first.str();
  llvm::ItaniumPartialDemangler demangler;
  if (!symbol.starts_with("_Z") || demangler.partialDemangle(plain.c_str()) ||
      !demangler.isFunction())
    return {.name = plain, .signature = plain};
  return {.name = takeBuffer(demangler.getFunctionName(nullptr, nullptr)),
          .signature = takeBuffer(demangler.finishDemangle(nullptr, nullptr)),
          .isConstructorOrDestructor = demangler.isCtorOrDtor()};
}

} // namespace

std::optional<Identity> identify(const llvm::Function &function) {
  static const SystemHeaders headers(hostArguments(), {});
  return identify(function, headers, {});
}

std::optional<Identity> identify(const llvm::Function &function, const SystemHeaders &headers,
                                 std::string_view directory) {
  const StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  if (symbol.empty() || isCompilerMade(symbol))
    return std::nullopt;
  Names names = demangle(symbol);
  if (isFortran(*function.getParent())) {
    const std::optional<std::string> name = fortranName(function);
    if (!name)
      return std::nullopt;
    names = {.name = *name, .signature = *name};
  }

  Identity identity{.function{.name = std::move(names.name),
                              .signature = std::move(names.signature),
                              .symbol = symbol.str()}};
  Function &result = identity.function;
  const llvm::DISubprogram *debugInfo = function.getSubprogram();
  identity.hasLineTable = debugInfo != nullptr;
  const std::string unit = absolutePath(function.getParent()->getSourceFileName(), directory);
  if (identity.hasLineTable) {
    result.file =
        absolutePath(debugInfo->getFilename(), absolutePath(debugInfo->getDirectory(), directory));
    result.line = debugInfo->getLine();
    identity.isSystem = headers.contains(result.file, unit);
  } else {
    result.file = unit;
    identity.isSystem = isStandardName(result.name);
  }
  result.id = stableHash(names.isConstructorOrDestructor ? StringRef(result.signature)
                                                         : symbol.split('.').first,
                         function.hasLocalLinkage() ? stableHash(result.file) : 0);
  return identity;
}

std::string constructorName(std::string_view symbol) {
  llvm::ItaniumPartialDemangler demangler;
  const std::string text(symbol);
  if (demangler.partialDemangle(text.c_str()) || !demangler.isCtorOrDtor())
    return {};
  return takeBuffer(demangler.getFunctionDeclContextName(nullptr, nullptr)) +
         takeBuffer(demangler.getFunctionBaseName(nullptr, nullptr));
}

Function partOf(const Function &whole, std::string_view label) {
  Function part = whole;
  part.id = stableHash(label, whole.id);
  part.name.append(" [").append(label).append("]");
  part.signature = part.name;
  return part;
}

} // namespace tickwood
