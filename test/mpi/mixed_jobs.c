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

// With one program nobody asks the name service, and a late rank changes nothing. With several,
// a rank that misses the roll call is absent for all, itself included.
// RUN: %mpicc -O2 -I%utils %s -DLATE=4 -rdynamic -o %t.bin/slow
// RUN: mkdir %t.bin/one %t.bin/several && cd %t.bin/several
// RUN: (%mpiexec -n 1 %t.bin/slow : -n 2 %t.bin/ocean; echo "status $?") > %t.several 2>&1 & \
// RUN:   cd ../one && env FORBID_NAMES=1 $(echo %mpiexec | sed 's/\.session/&2/') -n 3 %t.bin/slow > %t.out 2>&1; wait
// RUN: FileCheck %s --input-file %t.out --check-prefix=ONE --implicit-check-not=tickwood:
// RUN: FileCheck %s --input-file %t.several --check-prefix=SEVERAL
// ONE-DAG: sum 3
// ONE-DAG: 3 ranks
// SEVERAL-DAG: sum 3
// SEVERAL-DAG: each of the 3 ranks wrote its own profile
// SEVERAL:     status 0

// A script hides from the launcher that the programs differ.
// RUN: %fresh && env TICKWOOD_MERGE=0 %mpiexec -n 3 sh -c '[ ${PMI_RANK-$PMIX_RANK} = 2 ] && \
// RUN:   exec %t.bin/plain || exec %t.bin/ocean' > %t.out 2>&1
// RUN: tickwood merge *.tickwood -o all && %paths all >> %t.out
// RUN: FileCheck %s --input-file %t.out --check-prefix=APART
// APART: sum 3
// APART: main/ocean/MPI_Allreduce 2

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

#define _GNU_SOURCE
#include "support.h"
#include <dlfcn.h>
#include <mpi.h>
#include <unistd.h>

#ifdef LATE
// Tickwood calls this first after MPI_Init.
int PMPI_Comm_get_parent(MPI_Comm *parent) {
  int rank;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sleep(rank == 0 ? LATE : 0);
  *parent = MPI_COMM_NULL;
  return MPI_SUCCESS;
}

int PMPI_Publish_name(const char *name, MPI_Info info, const char *value) {
  if (getenv("FORBID_NAMES") != NULL)
    abort();
  return ((__typeof__(&PMPI_Publish_name))dlsym(RTLD_NEXT, "PMPI_Publish_name"))(name, info, value);
}
#endif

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
