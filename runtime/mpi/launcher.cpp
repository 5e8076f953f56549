#include "runtime/mpi/launcher.h"

#include <mpi.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string_view>

#include <unistd.h>

namespace tickwood::mpi {
namespace {

long numberIn(const char *variable) {
  const char *value = std::getenv(variable);
  return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

#ifdef OPEN_MPI

std::optional<JobName> askLauncher(int /*size*/) {
  const char *job = std::getenv("PMIX_NAMESPACE");
  if (job == nullptr || numberIn("OMPI_NUM_APP_CTX") < 2)
    return std::nullopt;
  JobName name{};
  std::snprintf(name.data(), name.size(), "%s", job);
  return name;
}

#else

auto openAbout(int process, const char *topic) {
  std::array<char, 64> path{};
  std::snprintf(path.data(), path.size(), "/proc/%d/%s", process, topic);
  return std::unique_ptr<std::FILE, int (*)(std::FILE *)>(std::fopen(path.data(), "re"),
                                                          std::fclose);
}

struct ProcessStatus {
  bool isHydraProxy = false;
  int parent = 0; ///< 0 if there is none, or it is not known.
  unsigned long long startTime = 0;
};

ProcessStatus statusOf(int process) {
  std::array<char, 1024> text{};
  const auto file = openAbout(process, "stat");
  const std::string_view line(text.data(),
                              file ? std::fread(text.data(), 1, text.size() - 1, file.get()) : 0);
  ProcessStatus status{.isHydraProxy = line.find("(hydra_pmi_proxy)") != std::string_view::npos};
  // Fields 4 and 22. The name before them may hold spaces.
  if (const std::size_t nameEnd = line.rfind(')'); nameEnd != std::string_view::npos)
    std::sscanf(&text[nameEnd], // NOLINT(cert-err34-c)
                ") %*s %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %llu",
                &status.parent, &status.startTime);
  return status;
}

bool listsSeveralPrograms(int mpiexec) {
  const auto file = openAbout(mpiexec, "cmdline");
  char *word = nullptr;
  std::size_t capacity = 0;
  bool isFound = false;
  while (file && !isFound && getdelim(&word, &capacity, '\0', file.get()) > 0) {
    const std::string_view argument = word;
    isFound = argument == ":" || argument.ends_with("-configfile");
  }
  std::free(word);
  return isFound;
}

/// Hydra tells a rank the number of its program, but not how many there are. That shows only in
/// mpiexec's command line, which all ranks can read if they share its host.
std::optional<JobName> askLauncher(int size) {
  if (numberIn("MPI_LOCALNRANKS") != size)
    return std::nullopt;
  ProcessStatus ancestor = statusOf(getppid());
  while (!ancestor.isHydraProxy && ancestor.parent != 0)
    ancestor = statusOf(ancestor.parent);
  const int mpiexec = ancestor.parent;
  if (!listsSeveralPrograms(mpiexec))
    return std::nullopt;
  std::array<char, 65> host{};
  gethostname(host.data(), host.size() - 1);
  JobName name{};
  std::snprintf(name.data(), name.size(), "%s-%d-%llu", host.data(), mpiexec,
                statusOf(mpiexec).startTime);
  return name;
}

#endif

} // namespace

std::optional<JobName> nameIfSeveralPrograms(int size) {
  // A spawned job would see the launch of its parent.
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  return size > 1 && parent == MPI_COMM_NULL ? askLauncher(size) : std::nullopt;
}

} // namespace tickwood::mpi
