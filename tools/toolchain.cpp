#include "tools/toolchain.h"

#include "common/text/error.h"
#include "common/text/paths.h"
#include "tools/compiler_command.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <fstream>
#include <sstream>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

/// The file that running `program` would start, or nothing.
fs::path resolve(const std::string &program) {
  std::error_code ignored;
  return fs::canonical(locate(program), ignored);
}

/// The start of what `program --version` prints.
std::string versionText(std::string program) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0)
    return {};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  std::string flag = "--version";
  const std::array<char *, 3> argv{program.data(), flag.data(), nullptr};
  pid_t child = 0;
  const bool started = posix_spawnp(&child, argv[0], &actions, nullptr, argv.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);

  std::string text;
  std::array<char, 4096> buffer{};
  for (ssize_t size = 0;
       text.size() < buffer.size() && (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), size);
  close(ends[0]);
  if (started)
    waitpid(child, nullptr, 0);
  return text;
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

fs::path locate(const std::string &program) {
  const char *path = std::getenv("PATH");
  if (program.find('/') != std::string::npos || path == nullptr)
    return program;
  std::istringstream directories(path);
  for (std::string directory; std::getline(directories, directory, ':');)
    if (fs::path file = fs::path(directory) / program; access(file.c_str(), X_OK) == 0)
      return file;
  return {};
}

Toolchain Toolchain::find() {
  Toolchain toolchain{.prefix = fs::read_symlink("/proc/self/exe").parent_path().parent_path()};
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
  if (const std::string found = describeMismatch(versionText(compiler), llvmVersion);
      !found.empty())
    throw Error(fmt::format("{} is {}, but this Tickwood needs {} {}; run 'tickwood cc {} ...'{}. "
                            "Without a rebuild, 'tickwood run PROGRAM' gives a sampled profile",
                            compiler, found, isFortran ? "Flang" : "Clang", llvmVersion, right,
                            fs::exists(right) ? "" : " once you have installed it"));
}

} // namespace tickwood
