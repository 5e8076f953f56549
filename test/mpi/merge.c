// Ranks with different trees give one summary and one file, with each rank's detail.
// RUN: %fresh && %mpicc -O2 -I%utils %s -o app
// RUN: %mpiexec -n 5 ./app 2>&1 | FileCheck %s --check-prefix=SUMMARY --implicit-check-not=Tickwood:
// RUN: test $(ls | wc -l) = 2
// RUN: %paths --that "report['ranks'] == 5" \
// RUN:   --that "[p['rank'] for p in report['processes']] == [0, 1, 2, 3, 4]" \
// RUN:   --that "f('slow')['rank_total']['max_rank'] == 3 and f('slow')['rank_total']['max'] >= 0.2" \
// RUN:   --that "f('slow')['rank_total']['min_rank'] == 0 and f('slow')['rank_total']['min'] == 0" \
// RUN:   | grep -v MPI_ | FileCheck %s --match-full-lines
// RUN: %mpiexec -n 1 ./app 2>/dev/null && %paths --that "report['ranks'] == 1"

// SUMMARY: Tickwood: ./app
// SUMMARY: 5 ranks
// SUMMARY: Rank 3 is the slowest
// SUMMARY: Profile:

#include "support.h"
#include <mpi.h>

KEEP void step(void) { WORK(); }
KEEP void odd(void) { step(); }
KEEP void slow(void) { SLEEP(0.2); }

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < 100000 * rank; ++i)
    step();
  if (rank % 2 == 1)
    odd();
  if (rank == 3)
    slow();
  return MPI_Finalize();
}

// CHECK:      profile
// CHECK-NEXT: main 5
// CHECK-NEXT: main/odd 2
// CHECK-NEXT: main/odd/step 2
// CHECK-NEXT: main/slow 1
// CHECK-NEXT: main/step 1000000
// CHECK-NEXT: end
