#pragma once

#include <optional>
#include <string>

namespace tickwood {

/// What comes before the parameters of a C++ symbol, such as `void ns::scale<int>`. Nothing for
/// any other symbol.
std::optional<std::string> demangledName(const std::string &symbol);

} // namespace tickwood
