#include "tools/run.h"

#include "common/text/error.h"
#include "common/text/paths.h"
#include "tools/programs.h"
#include "tools/toolchain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include <unistd.h>

namespace tickwood {
namespace {

bool isLauncher(std::string_view word) {
  return std::ranges::any_of(
      std::array{"mpiexec", "mpirun", "srun", "orterun", "prterun"},
      [&](std::string_view name) { return baseName(word).starts_with(name); });
}

/// A plain task of srun has a rank too, but only these variables show that MPI can start.
bool isStartedForMpi() {
  return std::ranges::any_of(std::array{"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"},
                             [](const char *name) { return std::getenv(name) != nullptr; });
}

} // namespace

void runPreloaded(std::vector<std::string> command) {
  if (command.empty() || command.front().starts_with('-'))
    throw Error(fmt::format("expected a command{}; write: tickwood run PROGRAM [ARGUMENT]...",
                            command.empty() ? "" : ", not " + command.front()));
  // The part for MPI brings MPI itself, which other programs should not have to load.
  const std::filesystem::path directory = Toolchain::find().libraryDirectory();
  const bool needsMpi = (isStartedForMpi() || std::ranges::any_of(command, isLauncher)) &&
                        exists(directory / "libtickwood-mpi.so");
  std::string preload = directory / (needsMpi ? "libtickwood-mpi.so" : "libtickwood-core.so");
  if (preload.find_first_of(" :") != std::string::npos)
    throw Error(fmt::format("cannot preload {}, since its path has a space or a colon", preload));
  if (const char *others = std::getenv("LD_PRELOAD"))
    preload = fmt::format("{}:{}", others, preload);
  setenv("LD_PRELOAD", preload.c_str(), 1);
  // No process has this id.
  constexpr int noProcess = 1 << 30;
  setenv("TICKWOOD_PRELOADED_FOR",
         fmt::to_string(isLauncher(command.front()) ? noProcess : getpid()).c_str(), 1);
  throw Error(fmt::format("cannot run {}: {}", command.front(), std::strerror(become(command))));
}

} // namespace tickwood
