// MPI 4's large counts, persistent collectives and combined non-blocking exchange.
// RUN: %fresh && %mpicc -O2 %s -o app && %mpiexec -n 2 ./app 2>/dev/null > version
// RUN: test $(cat version) -lt 4 || %python %utils/counters.py | FileCheck %s --match-full-lines

// CHECK: main/MPI_Alltoallv_c 2 reductions=2 collective_bytes=32
// CHECK: main/MPI_Isendrecv 2 messages=2 bytes=24 received_messages=2 received_bytes=24
// CHECK: main/MPI_Start 6 reductions=6 collective_bytes=48

#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0)
    printf("%d\n", MPI_VERSION);
#if MPI_VERSION >= 4
  int out[4] = {0}, in[4];
  const MPI_Count counts[] = {2, 2};
  const MPI_Aint offsets[] = {0, 2};
  MPI_Request request;
  MPI_Alltoallv_c(out, counts, offsets, MPI_INT, in, counts, offsets, MPI_INT, MPI_COMM_WORLD);
  MPI_Isendrecv(out, 3, MPI_INT, 1 - rank, 0, in, 3, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Allreduce_init(out, in, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  for (int i = 0; i < 3; ++i) {
    MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(&request);
#endif
  return MPI_Finalize();
}
