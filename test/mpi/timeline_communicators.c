// The ranks agree on which communicator is which, also for groups of one and between two groups.
// RUN: %fresh && %mpicc -O2 %s -o app && export TICKWOOD_TRACE=1 TICKWOOD_OUTPUT=run.tickwood
// RUN: %mpiexec -n 2 ./app 2>/dev/null && tickwood trace -o run.otf2 2>&1 | grep 'all 6 messages matched'
// RUN: %mpiexec -n 4 ./app 2>/dev/null && tickwood trace -o run.otf2 2>&1 | grep 'all 12 messages matched'
// RUN: otf2-print --warnings-as-errors -G run.otf2 | grep -c ^INTER_COMM | grep -x 2

#include <mpi.h>

static void swap(int peer, MPI_Comm communicator) {
  int value = 0;
  MPI_Sendrecv_replace(&value, 1, MPI_INT, peer, 1, MPI_ANY_SOURCE, 1, communicator,
                       MPI_STATUS_IGNORE);
}

int main(int argc, char **argv) {
  int rank;
  MPI_Comm half, between, copy, merged;
  MPI_Request request;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, 1 - rank % 2, 7, &between);
  MPI_Comm_idup(between, &copy, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Intercomm_merge(copy, rank % 2, &merged);
  swap(rank / 2, copy);
  swap(0, MPI_COMM_SELF);
  MPI_Comm_rank(merged, &rank);
  swap(rank ^ 1, merged);
  MPI_Finalize();
}
