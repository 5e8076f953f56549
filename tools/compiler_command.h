#pragma once

#include "tools/compiler_job.h"

#include <string>
#include <string_view>
#include <vector>

namespace tickwood {

inline constexpr std::string_view pluginFileName = "libtickwood-pass.so";

struct LaunchSettings {
  std::string filter; ///< Joins the object's dependencies.
  std::string stamp;  ///< Changes with whatever the plugin reads, so that compiler caches miss.
  bool hasMpi = false;
  bool hasLld = false; ///< No other linker can load the plugin.
};

/// The compiler leaves marks, and the linker lowers them once it has inlined between files.
bool lowersAtLinkTime(const CompilerJob &job, const LaunchSettings &settings);

/// `command`, which starts with a compiler, with the plugin and runtime of `libraryDirectory`.
/// A command without inputs, such as `clang --version`, gains nothing.
std::vector<std::string> instrumentedCommand(std::vector<std::string> command,
                                             const std::string &libraryDirectory,
                                             const LaunchSettings &settings = {});

/// Makes an nvcc command use `compiler` for host code. Returns the one that it named, if any.
std::string replaceHostCompiler(std::vector<std::string> &command, const std::string &compiler);

} // namespace tickwood
