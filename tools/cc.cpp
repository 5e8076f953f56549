#include "tools/cc.h"

#include "common/filter/filter.h"
#include "common/text/error.h"
#include "common/text/files.h"
#include "common/text/hash.h"
#include "common/text/text.h"
#include "tools/compiler_command.h"
#include "tools/programs.h"
#include "tools/toolchain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <sstream>

namespace tickwood {
namespace {

namespace fs = std::filesystem;

constexpr const char *filterVariable = "TICKWOOD_FILTER";
constexpr const char *flopsVariable = "TICKWOOD_FLOPS";
constexpr const char *heapVariable = "TICKWOOD_HEAP";
constexpr const char *lateLoweringVariable = "TICKWOOD_LOWER_AT_LINK";
// The scripts in tools/stand_ins/ set the one, and read the other.
constexpr const char *scanVariable = "TICKWOOD_SCAN_DEPS";
constexpr const char *hostCompilerVariable = "TICKWOOD_HOST_COMPILER";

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

[[noreturn]] void runCompiler(const Command &command, const Toolchain &toolchain) {
  throw Error(fmt::format("cannot run {}: {}; the Clang that matches this install is {}",
                          command.front(), std::strerror(become(command)), toolchain.clang()));
}

/// Turns `tickwood cc env A=B clang` into `env A=B tickwood cc clang`, so that the launcher sees
/// the path, directory and variables that the compiler will.
Command withPrefixFirst(const CcOptions &options, const Toolchain &toolchain) {
  Command launcher{toolchain.launcher(), "cc"};
  if (!options.filter.empty())
    append(launcher, {"--filter", fs::absolute(options.filter)});
  if (options.flops)
    launcher.emplace_back("--flops");
  if (options.heap)
    launcher.emplace_back("--heap");
  Command command = options.command;
  command.insert(command.begin() + static_cast<std::ptrdiff_t>(prefixLength(command)),
                 launcher.begin(), launcher.end());
  return command;
}

/// nvcc cannot load the plugin, but its host compiler can, and links the program too.
Command nvccCommand(Command command, const Toolchain &toolchain) {
  std::string host = replaceHostCompiler(command, toolchain.hostCompiler());
  if (host.empty())
    host = variable("NVCC_CCBIN");
  if (host.empty() || fs::path(host).filename() == fs::path(toolchain.hostCompiler()).filename())
    host = toolchain.clangxx();
  toolchain.check(host, /*isFortran=*/false);
  setVariable(hostCompilerVariable, host);
  // For a compiler cache in front of nvcc.
  command.push_back("-DTICKWOOD_SETTINGS_" + launchSettings(toolchain).stamp);
  return command;
}

/// Makes the command list the C++20 modules that it would use, and not compile.
Command scanningCommand(Command command, const CompilerJob &job, const Toolchain &toolchain) {
  if (!fs::exists(toolchain.scanner()))
    throw Error(fmt::format("CMake scans C++20 sources with {}, which is missing; install "
                            "clang-tools-{}, or configure with -DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
                            toolchain.scanner(), toolchain.llvmVersion));
  command.erase(command.begin(), command.begin() + static_cast<std::ptrdiff_t>(job.compiler));
  const std::string options = variable(scanVariable);
  // Only the wrapper knows where MPI's headers are.
  if (job.isMpiWrapper) {
    for (const char *name : {"MPICH_CXX", "OMPI_CXX"})
      setVariable(name, fmt::format("{} {} {}", toolchain.scanner(), options, variable(name)));
    return command;
  }
  // The scanner finds the standard headers by the compiler's path.
  command.front() = locate(command.front());
  std::istringstream words(options);
  command.insert(command.begin(), std::istream_iterator<std::string>(words), {});
  command.insert(command.begin(), toolchain.scanner());
  return command;
}

} // namespace

void runCc(const CcOptions &options) {
  if (options.command.empty() || options.command.front().starts_with('-'))
    throw Error(
        fmt::format("expected a compiler{}; write: tickwood cc [--filter FILE] COMPILER ...",
                    options.command.empty() ? "" : ", not " + options.command.front()));
  const Toolchain toolchain = Toolchain::find();
  if (prefixLength(options.command) > 0)
    runCompiler(withPrefixFirst(options, toolchain), toolchain);
  const CompilerJob job = CompilerJob::of(options.command);
  const bool isKnownGood = job.isMpiWrapper && !isMpiCompilerChosen();
  exportOptions(options);
  pointMpiWrappersAtLlvm(toolchain);
  if (job.isNvcc)
    runCompiler(nvccCommand(options.command, toolchain), toolchain);
  if (job.hasInputs && !isKnownGood)
    toolchain.check(options.command[job.compiler], job.isFortran);

  const LaunchSettings settings = launchSettings(toolchain);
  if (lowersAtLinkTime(job, settings))
    setVariable(lateLoweringVariable, "1");
  else
    unsetenv(lateLoweringVariable);
  const Command command =
      instrumentedCommand(options.command, toolchain.libraryDirectory(), settings);
  runCompiler(variable(scanVariable).empty() ? command : scanningCommand(command, job, toolchain),
              toolchain);
}

} // namespace tickwood
