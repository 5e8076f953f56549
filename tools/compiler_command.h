#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

inline constexpr std::string_view pluginFileName = "libtickwood-pass.so";

/// `command`, which starts with a compiler, with the plugin and runtime of `libraryDirectory`.
/// A command without inputs, such as `clang --version`, stays as it is.
std::vector<std::string> instrumentedCommand(std::vector<std::string> command,
                                             const std::string &libraryDirectory);

} // namespace tickwood
