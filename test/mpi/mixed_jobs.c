// Jobs whose ranks differ, or that are linked badly, run as they would without Tickwood.
// RUN: rm -rf %t.bin && mkdir %t.bin && cd %t.bin && echo 'exclude *' > nothing
// RUN: %mpicc -O2 -I%utils %s -Dwork=ocean -o ocean
// RUN: %mpicc -O2 -I%utils %s -Dwork=air -o air
// RUN: env TICKWOOD_FILTER=nothing %mpicc -O2 -I%utils %s -o silent
// RUN: $(echo %mpicc | cut -d' ' -f3) -O2 -I%utils %s -o plain

// RUN: %fresh && %mpiexec -n 1 %t.bin/silent : -n 2 %t.bin/ocean : -n 1 %t.bin/air > %t.out 2>&1
// RUN: test $(ls | wc -l) = 1 && %paths >> %t.out
// RUN: FileCheck %s --input-file %t.out --check-prefix=DIFFERENT
// DIFFERENT-DAG: sum 4
// DIFFERENT-DAG: 4 ranks
// DIFFERENT:     {{^}}MPI_Allreduce 1
// DIFFERENT:     main/air/MPI_Allreduce 1
// DIFFERENT:     main/ocean/MPI_Allreduce 2

// RUN: %fresh && %mpiexec -n 2 %t.bin/ocean : -n 1 %t.bin/plain > %t.out 2>&1
// RUN: tickwood merge *.tickwood -o all && %paths all >> %t.out
// RUN: FileCheck %s --input-file %t.out --check-prefix=UNLINKED
// RUN: %fresh && %mpiexec -n 1 %t.bin/plain : -n 2 %t.bin/ocean > %t.out 2>&1
// RUN: tickwood merge *.tickwood -o all && %paths all >> %t.out
// RUN: FileCheck %s --input-file %t.out --check-prefix=UNLINKED
// UNLINKED-DAG: sum 3
// UNLINKED-DAG: warning: some ranks of this job were not linked with Tickwood
// UNLINKED:     main/ocean/MPI_Allreduce 2

// RUN: clang -fpass-plugin=%plugin -O2 -I%utils %s -o %t.bin/late \
// RUN:   $($(echo %mpicc | cut -d' ' -f3) -show | cut -d' ' -f2-) \
// RUN:   -L%prefix/lib -ltickwood -Wl,-rpath,%prefix/lib
// RUN: %fresh && %mpiexec -n 2 %t.bin/late > %t.out 2>&1
// RUN: tickwood merge *.tickwood -o all && %paths all >> %t.out
// RUN: FileCheck %s --input-file %t.out --check-prefix=LATE
// LATE-DAG: sum 2
// LATE-DAG: warning: MPI_Init did not pass through Tickwood
// LATE:     main/work 2

// RUN: %if other-mpi %{ tickwood cc mpicc.%other-mpi -O2 -I%utils %s -o %t.bin/other && \
// RUN:   %fresh && timeout 120 mpiexec.%other-mpi -n 2 %t.bin/other > %t.out 2>&1 && \
// RUN:   tickwood merge *.tickwood -o all && %paths all >> %t.out && \
// RUN:   FileCheck %s --input-file %t.out --check-prefix=OTHER %}
// OTHER-DAG: sum 2
// OTHER-DAG: warning: this Tickwood was built for
// OTHER:     main/work/MPI_Allreduce 2

#include "support.h"
#include <mpi.h>

/// Uses the calls that a stray message or collective of Tickwood's would upset.
KEEP int work(int rank, int size) {
  int one = 1, sum = 0, received = 0;
  MPI_Comm copy;
  MPI_Request request;
  MPI_Sendrecv(&one, 1, MPI_INT, (rank + 1) % size, 0, &received, 1, MPI_INT, MPI_ANY_SOURCE,
               MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Ibcast(&received, 1, MPI_INT, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  MPI_Allreduce(&received, &sum, 1, MPI_INT, MPI_SUM, copy);
  MPI_Comm_free(&copy);
  return sum;
}

int main(int argc, char **argv) {
  int rank, size;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  const int sum = work(rank, size);
  if (rank == 0)
    printf("sum %d\n", sum);
  return MPI_Finalize();
}
