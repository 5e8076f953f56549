// The program behind the stored files: two ranks, TICKWOOD_TIMING=exact, TICKWOOD_TRACE=1.
#include <mpi.h>

__attribute__((noinline)) void exchange(int rank) {
  double out[4] = {0}, in[4];
  MPI_Sendrecv(out, 4, MPI_DOUBLE, 1 - rank, 7, in, 4, MPI_DOUBLE, 1 - rank, 7, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

__attribute__((noinline)) void late(void) { __asm__ volatile(""); }

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 3; ++step)
    exchange(rank);
  MPI_Finalize();
  late();
}
