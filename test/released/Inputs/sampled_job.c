// The program behind version2.tickwood: two ranks, -O2, --flops.
#include <math.h>
#include <mpi.h>
#include <unistd.h>

__attribute__((noinline)) double powers(int count) {
  double sum = 0;
  for (int i = 0; i < count; ++i)
    sum += pow(i, 1.7);
  return sum;
}

__attribute__((noinline)) void rest(void) { usleep(100000); }

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 3; ++step) {
    double sum = powers(1000000 + 4000000 * rank);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  }
  rest();
  MPI_Finalize();
}
