// Ranks with different trees give one summary and one file, with each rank's detail.
// RUN: %fresh && %mpicc -O2 -I%utils %s -o app
// RUN: %mpiexec -n 5 ./app 2>&1 | FileCheck %s --check-prefix=SUMMARY --implicit-check-not=Tickwood:
// RUN: test $(ls | wc -l) = 2
// RUN: %paths --that "report['ranks'] == 5" \
// RUN:   --that "[p['rank'] for p in report['processes']] == [0, 1, 2, 3, 4]" \
// RUN:   --that "f('slow')['rank_total']['max_rank'] == 3 and f('slow')['rank_total']['max'] >= 0.2" \
// RUN:   --that "f('slow')['rank_total']['min_rank'] == 0 and f('slow')['rank_total']['min'] == 0" \
// RUN:   | grep -v MPI_ | FileCheck %s --match-full-lines
// The last rank's detail ends the first parts; here it is overwritten with zeros.
// RUN: %python -c "import glob; b = bytearray(open(glob.glob('*.tickwood')[0], 'rb').read()); \
// RUN:   end = 24 + int.from_bytes(b[16:24], 'little'); open('damaged', 'wb').write(b[:end - 40] + bytes(40))"
// RUN: tickwood report damaged 2>&1 | FileCheck %s --check-prefix=DAMAGED
// RUN: mkfifo pipe && (cat pipe > piped & env TICKWOOD_OUTPUT=pipe %mpiexec -n 3 ./app 2>/dev/null; wait)
// RUN: %paths piped --that "len(report['processes']) == 3"
// RUN: %mpiexec -n 1 ./app 2>/dev/null && %paths --that "report['ranks'] == 1"

// DAMAGED: warning: damaged: the profile is damaged; left out 1 of the 5 ranks: 4
// DAMAGED: Rank 3 is the slowest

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
