#pragma once

#include <cstdint>
#include <string>

namespace tickwood::runtime {

struct PlaceInJob {
  std::uint32_t rank = 0;
  std::uint32_t size = 1;
  bool isForked = false;
  /// The wrappers saw MPI_Init.
  bool sawMpi = false;

  /// From the variables of mpiexec or srun, so it is known before MPI_Init and without it.
  static PlaceInJob fromLauncher();

  [[nodiscard]] bool isAlone() const { return size == 1 && !isForked; }
};

/// The batch system's name for this job; empty outside one.
std::string batchJob();

} // namespace tickwood::runtime
