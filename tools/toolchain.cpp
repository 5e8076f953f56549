#include "tools/toolchain.h"

#include "common/text/error.h"
#include "common/text/paths.h"
#include "tools/compiler_command.h"
#include "tools/programs.h"

#include <fmt/format.h>

#include <charconv>
#include <fstream>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

/// The file that running `program` would start, or nothing.
fs::path resolve(const std::string &program) {
  std::error_code ignored;
  return fs::canonical(locate(program), ignored);
}

/// What a compiler that is not of LLVM `wanted` is. One that says neither LLVM nor GCC may try.
std::string describeMismatch(std::string_view text, unsigned wanted) {
  for (const std::string_view marker : {"clang version ", "flang version ", "flang-new version "})
    if (const std::size_t at = text.find(marker); at != std::string_view::npos) {
      const std::string_view number = text.substr(at + marker.size());
      unsigned major = 0;
      std::from_chars(number.data(), number.data() + number.size(), major);
      return major == wanted ? ""
                             : fmt::format("{} {}", marker[0] == 'c' ? "Clang" : "Flang", major);
    }
  if (text.find("Free Software Foundation") == std::string_view::npos)
    return {};
  // Other GNU programs link to their licence, which GCC does not.
  return fmt::format(
      "{} ({})", text.find("gnu.org/licenses") == std::string_view::npos ? "GCC" : "no compiler",
      text.substr(0, text.find('\n')));
}

} // namespace

Toolchain Toolchain::find() {
  Toolchain toolchain{.prefix = installPrefix()};
  fs::path file = toolchain.libraryDirectory() / pluginFileName;
  std::string directory;
  if (fs::exists(file)) {
    std::ifstream description(file.replace_extension("llvm"));
    std::getline(description >> toolchain.llvmVersion >> std::ws, directory);
  }
  if (directory.empty())
    throw Error(
        fmt::format("{} is missing; keep bin/ and lib/ of an install side by side", file.string()));
  toolchain.llvmBin = directory;
  return toolchain;
}

void Toolchain::check(const std::string &compiler, bool isFortran) const {
  const std::string_view name = baseName(compiler);
  const bool isCxx = name.find("++") != std::string::npos || name.find("cxx") != std::string::npos;
  const std::string right = isFortran ? flang() : isCxx ? clangxx() : clang();
  // Asking for its version takes as long as a small compile.
  if (const fs::path file = resolve(compiler); !file.empty() && file == resolve(right))
    return;
  const std::string version = outputOf({compiler, "--version"}, "", 1 << 16).value_or("");
  if (const std::string found = describeMismatch(version, llvmVersion); !found.empty())
    throw Error(fmt::format("{} is {}, but this Tickwood needs {} {}; run 'tickwood cc {} ...'{}. "
                            "Without a rebuild, 'tickwood run PROGRAM' gives a sampled profile",
                            compiler, found, isFortran ? "Flang" : "Clang", llvmVersion, right,
                            fs::exists(right) ? "" : " once you have installed it"));
}

} // namespace tickwood
