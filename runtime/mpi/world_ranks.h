#pragma once

#include <mpi.h>

#include <span>

namespace tickwood::mpi {

/// A program that uses only sessions has no MPI_COMM_WORLD.
inline bool hasWorld() {
  int hasStarted = 0;
  int hasFinished = 0;
  PMPI_Initialized(&hasStarted);
  PMPI_Finalized(&hasFinished);
  return hasStarted != 0 && hasFinished == 0;
}

/// Translates ranks of the communicator's own or remote group. Without a world it does nothing.
inline void translateToWorld(MPI_Comm communicator, bool areRemote, std::span<const int> ranks,
                             int *worldRanks) {
  if (!hasWorld())
    return;
  MPI_Group group{};
  MPI_Group world{};
  (areRemote ? PMPI_Comm_remote_group : PMPI_Comm_group)(communicator, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, static_cast<int>(ranks.size()), ranks.data(), world,
                             worldRanks);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
}

/// Negative if the peer has none.
inline int askWorldRank(MPI_Comm communicator, int peer) {
  int isInter = 0;
  PMPI_Comm_test_inter(communicator, &isInter);
  int rank = MPI_UNDEFINED;
  translateToWorld(communicator, isInter != 0, {&peer, 1}, &rank);
  return rank;
}

} // namespace tickwood::mpi
