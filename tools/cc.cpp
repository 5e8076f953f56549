#include "tools/cc.h"

#include "common/filter/filter.h"
#include "common/text/error.h"
#include "common/text/files.h"
#include "common/text/hash.h"
#include "tools/compiler_command.h"
#include "tools/toolchain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <unistd.h>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

constexpr const char *filterVariable = "TICKWOOD_FILTER";
constexpr const char *flopsVariable = "TICKWOOD_FLOPS";
constexpr const char *heapVariable = "TICKWOOD_HEAP";
constexpr const char *lateLoweringVariable = "TICKWOOD_LOWER_AT_LINK";

std::string variable(const char *name, const std::string &fallback = {}) {
  const char *value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

void setVariable(const char *name, const std::string &value) { setenv(name, value.c_str(), 1); }

void exportOptions(const CcOptions &options) {
  // The path is absolute because a compiler's wrapper may change directory.
  if (const std::string filter = options.filter.empty() ? variable(filterVariable) : options.filter;
      !filter.empty())
    setVariable(filterVariable, fs::absolute(filter));
  if (options.flops)
    setVariable(flopsVariable, "1");
  if (options.heap)
    setVariable(heapVariable, "1");
}

LaunchSettings launchSettings(const Toolchain &toolchain) {
  const fs::path plugin = toolchain.libraryDirectory() / pluginFileName;
  LaunchSettings settings{.hasMpi = fs::exists(toolchain.libraryDirectory() / "libtickwood-mpi.so"),
                          .hasLld = fs::exists(toolchain.llvmBin / "ld.lld")};
  std::string rules;
  if (const std::string filter = variable(filterVariable); fs::is_regular_file(filter)) {
    settings.filter = filter;
    rules = readFile(filter, "filter", maxFilterBytes);
  }
  const std::string inputs =
      fmt::format("{},{},{},{},{},{}", fs::last_write_time(plugin).time_since_epoch().count(),
                  fs::file_size(plugin), variable(filterVariable), variable(flopsVariable),
                  variable(heapVariable), settings.hasLld);
  settings.stamp = fmt::format("{:x}", stableHash(rules, stableHash(inputs)));
  return settings;
}

/// MPI's wrappers call GCC unless they are told otherwise. Other compilers ignore these.
void pointMpiWrappersAtLlvm(const Toolchain &toolchain) {
  for (const char *name : {"MPICH_CC", "OMPI_CC"})
    setVariable(name, variable(name, toolchain.clang()));
  for (const char *name : {"MPICH_CXX", "OMPI_CXX"})
    setVariable(name, variable(name, toolchain.clangxx()));
  setVariable("OMPI_FC", variable("OMPI_FC", toolchain.flang()));
  // MPICH adds flags of gfortran's, which a second launch takes out. It cannot quote a path.
  constexpr std::string_view launcher = "tickwood cc ";
  if (const std::string fortran = variable("MPICH_FC", toolchain.flang());
      !fortran.starts_with(launcher)) {
    setVariable("MPICH_FC", std::string(launcher) + fortran);
    setVariable("PATH", (toolchain.prefix / "bin:").string() + variable("PATH"));
  }
}

/// Unless the user has chosen a wrapper's compiler, it is the right one.
bool isMpiCompilerChosen() {
  return std::ranges::any_of(
      std::array{"MPICH_CC", "OMPI_CC", "MPICH_CXX", "OMPI_CXX", "MPICH_FC", "OMPI_FC"},
      [](const char *name) { return !variable(name).empty(); });
}

[[noreturn]] void become(std::vector<std::string> command, const Toolchain &toolchain) {
  std::vector<char *> argv;
  argv.reserve(command.size() + 1);
  for (std::string &argument : command)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  execvp(argv.front(), argv.data());
  throw Error(fmt::format("cannot run {}: {}; the Clang that matches this install is {}",
                          command.front(), std::strerror(errno), toolchain.clang()));
}

} // namespace

void runCc(const CcOptions &options) {
  if (options.command.empty() || options.command.front().starts_with('-'))
    throw Error(
        fmt::format("expected a compiler{}; write: tickwood cc [--filter FILE] COMPILER ...",
                    options.command.empty() ? "" : ", not " + options.command.front()));
  const Toolchain toolchain = Toolchain::find();
  const CompilerJob job = CompilerJob::of(options.command);
  const bool isKnownGood = job.isMpiWrapper && !isMpiCompilerChosen();
  exportOptions(options);
  pointMpiWrappersAtLlvm(toolchain);
  if (job.hasInputs && !isKnownGood)
    toolchain.check(options.command[job.compiler], job.isFortran);

  const LaunchSettings settings = launchSettings(toolchain);
  if (lowersAtLinkTime(job, settings))
    setVariable(lateLoweringVariable, "1");
  else
    unsetenv(lateLoweringVariable);
  become(instrumentedCommand(options.command, toolchain.libraryDirectory(), settings), toolchain);
}

} // namespace tickwood
