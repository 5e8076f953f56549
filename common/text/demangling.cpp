#include "common/text/demangling.h"

#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace tickwood {

std::optional<std::string> demangledName(const std::string &symbol) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      symbol.starts_with("_Z")
          ? __cxxabiv1::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr)
          : nullptr,
      &std::free);
  if (demangled == nullptr)
    return std::nullopt;
  const std::string_view signature = demangled.get();
  // Goes back to the parenthesis that opens the parameters.
  std::size_t end = signature.rfind(')');
  for (int depth = 0; end < signature.size(); --end)
    if ((depth += int{signature[end] == ')'} - int{signature[end] == '('}) == 0)
      break;
  return std::string(signature.substr(0, end));
}

} // namespace tickwood
