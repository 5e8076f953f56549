#pragma once

#include <string>
#include <string_view>

namespace tickwood {

/// `path` from the root, without `.`, `..` or a final slash. A relative one starts at `base`, or
/// at the working directory if that is empty. Links are not followed.
std::string absolutePath(std::string_view path, std::string_view base = {});

/// What follows the last slash.
constexpr std::string_view baseName(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

} // namespace tickwood
