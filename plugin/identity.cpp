#include "plugin/identity.h"

#include "common/text/hash.h"
#include "common/text/paths.h"
#include "common/text/text.h"
#include "plugin/fortran_names.h"
#include "plugin/generated_code.h"
#include "plugin/host.h"
#include "plugin/llvm_compat.h"
#include "plugin/prefix_map.h"
#include "plugin/system_headers.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>

namespace tickwood {
namespace {

using llvm::StringRef;

const PrefixMap &hostPrefixMap() {
  static const PrefixMap map(hostArguments());
  return map;
}

/// The demangler tells which C++20 module a name belongs to: `w::Tank@waves.core::fill`.
std::string withoutModules(StringRef text) {
  const auto isInName = [](char c) { return isWordCharacter(c) || !llvm::isASCII(c); };
  std::string plain;
  while (!text.empty()) {
    const StringRef kept = text.take_front(text.find('@'));
    plain += kept;
    text = text.drop_front(kept.size());
    while (text.starts_with('@') || (text.starts_with('.') && !text.starts_with("..")))
      text = text.drop_front().drop_while(isInName);
  }
  return plain;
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

/// LLVM 19 cannot read the parameters of some generic lambdas, so this tries with `...` for them.
/// The demangler points into `text`.
bool parseFunction(llvm::ItaniumPartialDemangler &demangler, std::string &text) {
  constexpr int mostTries = 32;
  const bool isLocal = text.starts_with("_ZZ");
  std::size_t end = text.size();
  for (int tries = 0; demangler.partialDemangle(text.c_str()); ++tries) {
    end = text.rfind('E', end - 1);
    if (!isLocal || end == std::string::npos || tries == mostTries)
      return false;
    text.replace(end + 1, std::string::npos, "vz");
  }
  return demangler.isFunction();
}

Names demangle(StringRef symbol) {
  const std::string plain = withoutCloneSuffix(symbol).str();
  llvm::ItaniumPartialDemangler demangler;
  std::string parsed = plain;
  if (!symbol.starts_with("_Z") || !parseFunction(demangler, parsed))
    return {.name = plain, .signature = plain};
  return {.name = takeBuffer(demangler.getFunctionName(nullptr, nullptr)),
          .signature = takeBuffer(demangler.finishDemangle(nullptr, nullptr)),
          .isConstructorOrDestructor = demangler.isCtorOrDtor()};
}

/// Tells static functions of one name apart. Two projects can map their files to one relative path.
std::uint64_t hashOfPlace(const Function &function) {
  const std::string file = recordedPath(function.file);
  return stableHash(file, file.starts_with('/') ? 0 : function.line);
}

} // namespace

std::optional<Identity> identify(const llvm::Function &function) {
  static const SystemHeaders headers(hostArguments(), {});
  return identify(function, headers, {});
}

std::optional<Identity> identify(const llvm::Function &function, const SystemHeaders &headers,
                                 std::string_view directory) {
  const StringRef symbol = llvm::GlobalValue::dropLLVMManglingEscape(function.getName());
  if (symbol.empty() || isGenerated(function))
    return std::nullopt;
  Names names = demangle(symbol);
  if (isFortran(*function.getParent())) {
    const std::optional<std::string> name = fortranName(function);
    if (!name)
      return std::nullopt;
    names = {.name = *name, .signature = *name};
  }

  Identity identity{.function{.name = withoutModules(names.name),
                              .signature = withoutModules(names.signature),
                              .symbol = symbol.str()}};
  Function &result = identity.function;
  const llvm::DISubprogram *debugInfo = function.getSubprogram();
  identity.hasLineTable = debugInfo != nullptr;
  const std::string unit = absolutePath(function.getParent()->getSourceFileName(), directory);
  if (identity.hasLineTable) {
    result.file =
        hostPrefixMap().realPath(debugInfo->getFilename(), debugInfo->getDirectory(), directory);
    result.line = debugInfo->getLine();
    identity.isSystem = headers.contains(result.file, unit);
  } else {
    result.file = unit;
    identity.isSystem = isStandardName(result.name);
  }
  result.id = stableHash(names.isConstructorOrDestructor ? StringRef(names.signature)
                                                         : withoutCloneSuffix(symbol),
                         function.hasLocalLinkage() ? hashOfPlace(result) : 0);
  return identity;
}

bool isStandardName(std::string_view name) {
  return llvm::any_of(std::array{"std::", "__gnu_", "__cxxabiv1::", "__pstl::", "__gthread"},
                      [&](StringRef prefix) { return name.starts_with(prefix); });
}

std::string recordedPath(std::string_view path) { return hostPrefixMap().mappedPath(path); }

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
