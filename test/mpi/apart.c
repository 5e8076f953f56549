// A rank that hears nothing from the others still tells its waiting from transfer.
// RUN: %fresh && %mpicc -O2 -I%utils %s -o app && env TICKWOOD_MERGE=0 %mpiexec -n 2 ./app
// RUN: %paths *.rank0.* --that "f('MPI_Allreduce')['wait'] > 0.9 * f('MPI_Allreduce')['self'] > 0"

#include "support.h"
#include <mpi.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  if (rank == 1)
    SLEEP(0.5);
  MPI_Allreduce(MPI_IN_PLACE, &rank, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  return MPI_Finalize();
}
