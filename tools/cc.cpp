#include "tools/cc.h"

#include "common/error.h"
#include "tools/compiler_command.h"

#include <fmt/format.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include <unistd.h>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

constexpr const char *filterVariable = "TICKWOOD_FILTER";

std::string findLibraryDirectory() {
  const fs::path directory = fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
  if (!fs::exists(directory / pluginFileName))
    throw Error(fmt::format("{} is missing; keep bin/ and lib/ of an install side by side",
                            (directory / pluginFileName).string()));
  return directory;
}

/// The path is absolute because a compiler's wrapper may change directory.
void exportFilter(std::string filter) {
  if (const char *inherited = std::getenv(filterVariable); filter.empty() && inherited != nullptr)
    filter = inherited;
  if (!filter.empty())
    setenv(filterVariable, fs::absolute(filter).c_str(), 1);
}

/// MPI's wrappers call GCC unless they are told otherwise. Other compilers ignore these.
void pointMpiWrappersAtClang() {
  const auto setDefault = [](const char *variable, const char *value) {
    const char *current = std::getenv(variable);
    if (current == nullptr || *current == '\0')
      setenv(variable, value, 1);
  };
  for (const char *variable : {"MPICH_CC", "OMPI_CC"})
    setDefault(variable, TICKWOOD_LLVM_BIN "/clang");
  for (const char *variable : {"MPICH_CXX", "OMPI_CXX"})
    setDefault(variable, TICKWOOD_LLVM_BIN "/clang++");
}

} // namespace

void runCc(const CcOptions &options) {
  if (options.command.empty() || options.command.front().starts_with('-'))
    throw Error(
        fmt::format("expected a compiler{}; write: tickwood cc [--filter FILE] COMPILER ...",
                    options.command.empty() ? "" : ", not " + options.command.front()));
  std::vector<std::string> command = instrumentedCommand(options.command, findLibraryDirectory());
  exportFilter(options.filter);
  if (options.flops)
    setenv("TICKWOOD_FLOPS", "1", 1);
  if (options.heap)
    setenv("TICKWOOD_HEAP", "1", 1);
  pointMpiWrappersAtClang();

  std::vector<char *> argv;
  argv.reserve(command.size() + 1);
  for (std::string &argument : command)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  throw Error(fmt::format("cannot run {}: {}; the Clang that matches this install is {}",
                          command.front(), std::strerror(errno), TICKWOOD_LLVM_BIN "/clang"));
}

} // namespace tickwood
