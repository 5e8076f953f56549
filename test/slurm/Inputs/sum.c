// Prints the number of ranks. With LATE set, rank 0 is that many seconds late for Tickwood, whose
// first call after MPI_Init is the one below.

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int PMPI_Comm_get_parent(MPI_Comm *parent) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && getenv("LATE") != NULL)
    sleep(atoi(getenv("LATE")));
  *parent = MPI_COMM_NULL;
  return MPI_SUCCESS;
}

int main(int argc, char **argv) {
  int one = 1, sum = 0, rank = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0)
    printf("sum %d\n", sum);
  return MPI_Finalize();
}
