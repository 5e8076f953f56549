// Rank r sends r + 1 messages of 100 bytes to the next rank.

#include <mpi.h>

int main(int argc, char **argv) {
  int rank, size;
  char data[100] = {0};
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int previous = (rank + size - 1) % size;
  for (int message = 0; message <= rank; ++message)
    MPI_Send(data, sizeof data, MPI_CHAR, (rank + 1) % size, 0, MPI_COMM_WORLD);
  for (int message = 0; message <= previous; ++message)
    MPI_Recv(data, sizeof data, MPI_CHAR, previous, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
