// Prints the nanoseconds that some short MPI calls take on one rank.

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace {

void measure(const char *name, int callsPerRound, auto round) {
  constexpr int rounds = 20'000;
  double best = 1e9;
  for (int attempt = 0; attempt < 10; ++attempt) {
    const double start = MPI_Wtime();
    for (int index = 0; index < rounds; ++index)
      round();
    best = std::min(best, MPI_Wtime() - start);
  }
  std::printf("%s %f\n", name, best * 1e9 / rounds / callsPerRound);
}

} // namespace

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm copy{};
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  double out = 1;
  double in = 0;
  measure("Barrier", 1, [&] { MPI_Barrier(copy); });
  measure("Allreduce", 1, [&] { MPI_Allreduce(&out, &in, 1, MPI_DOUBLE, MPI_SUM, copy); });
  measure("Sendrecv", 1, [&] {
    MPI_Sendrecv(&out, 1, MPI_DOUBLE, 0, 0, &in, 1, MPI_DOUBLE, 0, 0, copy, MPI_STATUS_IGNORE);
  });
  measure("Irecv+Isend+Waitall", 3, [&] {
    std::array<MPI_Request, 2> requests{};
    MPI_Irecv(&in, 1, MPI_DOUBLE, 0, 0, copy, &requests.front());
    MPI_Isend(&out, 1, MPI_DOUBLE, 0, 0, copy, &requests.back());
    MPI_Waitall(2, requests.data(), MPI_STATUSES_IGNORE);
  });
  return MPI_Finalize();
}
