#include "plugin/identity.h"

#include "common/hash.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <array>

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

bool isSystemHeader(StringRef path) {
  return startsWithAny(path, {"/usr/include/", "/usr/local/include/"}) ||
         (path.starts_with("/usr/lib") && path.contains("/include/")) ||
         containsAny(path, {"/include/c++/", "/lib/clang/", "/lib/gcc/", "/sysroot/usr/include/"});
}

bool isStandardName(StringRef name) {
  return startsWithAny(name, {"std::", "__gnu_", "__cxxabiv1::", "__pstl::", "__gthread"});
}

std::string absolutePath(StringRef directory, StringRef name) {
  llvm::SmallString<256> path(llvm::sys::path::is_absolute(name) ? "" : directory);
  llvm::sys::path::append(path, name);
  std::ignore = llvm::sys::fs::make_absolute(path);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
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

/// The ABI makes several functions of one constructor or destructor, and some call the others.
bool callsOwnVariant(const llvm::Function &function, const std::string &signature) {
  return llvm::any_of(llvm::instructions(function), [&](const llvm::Instruction &instruction) {
    const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call == nullptr)
      return false;
    const auto *callee = llvm::dyn_cast<llvm::GlobalValue>(call->getCalledOperand());
    // The first argument tells this from the destruction of another object of the class.
    return callee != nullptr && callee != &function && call->arg_size() > 0 &&
           call->getArgOperand(0) == function.getArg(0) &&
           callee->getName().size() == function.getName().size() &&
           demangle(callee->getName()).signature == signature;
  });
}

} // namespace

std::optional<Identity> identify(const llvm::Function &function) {
  const StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  if (symbol.empty() || isCompilerMade(symbol))
    return std::nullopt;
  Names names = demangle(symbol);
  if (names.isConstructorOrDestructor && callsOwnVariant(function, names.signature))
    return std::nullopt;

  Identity identity{.function{.name = std::move(names.name),
                              .signature = std::move(names.signature),
                              .symbol = symbol.str()}};
  Function &result = identity.function;
  const llvm::DISubprogram *debugInfo = function.getSubprogram();
  identity.hasLineTable = debugInfo != nullptr;
  if (identity.hasLineTable) {
    result.file = absolutePath(debugInfo->getDirectory(), debugInfo->getFilename());
    result.line = debugInfo->getLine();
    identity.isSystem = isSystemHeader(result.file);
  } else {
    result.file = absolutePath("", function.getParent()->getSourceFileName());
    identity.isSystem = isStandardName(result.name);
  }
  result.id = stableHash(names.isConstructorOrDestructor ? StringRef(result.signature)
                                                         : symbol.split('.').first,
                         function.hasLocalLinkage() ? stableHash(result.file) : 0);
  return identity;
}

Function partOf(const Function &whole, std::string_view label) {
  Function part = whole;
  part.id = stableHash(label, whole.id);
  part.name.append(" [").append(label).append("]");
  part.signature = part.name;
  return part;
}

} // namespace tickwood
