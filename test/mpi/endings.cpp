// However an MPI job ends, its profile survives and its exit status is its own.
// RUN: %fresh && %mpicxx -O2 -I%utils %s -o %t
// DEFINE: %{case} =
// DEFINE: %{run} = %fresh && (%mpiexec -n 3 %t %{case}; echo "status $?") > %t.out 2>&1
// DEFINE: %{check} = FileCheck %s --input-file %t.out --check-prefix

// REDEFINE: %{case} = after
// RUN: %{run} && test $(ls | wc -l) = 1 && %paths >> %t.out && %{check} AFTER
// AFTER: 3 ranks
// AFTER: status 0
// AFTER: main/after 2
// AFTER: main/before 3

// REDEFINE: %{case} = destructor
// RUN: %{run} && test $(ls | wc -l) = 1 && %paths >> %t.out && %{check} DESTRUCTOR
// DESTRUCTOR: 3 ranks
// DESTRUCTOR: status 0
// DESTRUCTOR: ~Finalizer/MPI_Finalize 3
// DESTRUCTOR: main/before 3

// REDEFINE: %{case} = abort
// RUN: %{run} && %paths $(grep -l MPI_Abort *.tickwood) >> %t.out && %{check} ABORT
// ABORT: status 7
// ABORT: profile MPI_Abort
// ABORT: main/MPI_Abort 1 open
// ABORT: main/before 1

// The launcher may kill the other ranks once one has left.
// REDEFINE: %{case} = unfinished
// RUN: %{run} && tickwood merge *.tickwood -o all && %paths all >> %t.out && %{check} UNFINISHED
// UNFINISHED: main/before {{[123]}}

// As on a cluster where the ranks' directories of one name are on different disks.
// REDEFINE: %{case} = unshared
// RUN: export TICKWOOD_OUTPUT=/proc/self/cwd/out.tickwood
// RUN: %{run} && test "$(echo */*)" = 0/out.tickwood && %paths 0/* >> %t.out && %{check} UNSHARED
// UNSHARED: 3 ranks
// UNSHARED: status 0
// UNSHARED: main/before 3

#include "support.h"

#include <mpi.h>
#include <string>
#include <sys/stat.h>
#include <unistd.h>

KEEP void before() { MPI_Barrier(MPI_COMM_WORLD); }
KEEP void after() { WORK(); }

struct Finalizer {
  KEEP ~Finalizer() { MPI_Finalize(); }
};

int main(int argc, char **argv) {
  int rank;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  before();
  if (IS_CASE("destructor")) {
    static Finalizer finalizer;
    return 0;
  }
  if (IS_CASE("unfinished"))
    return 0;
  if (IS_CASE("abort") && rank == 1)
    MPI_Abort(MPI_COMM_WORLD, 7);
  if (IS_CASE("unshared")) {
    mkdir(std::to_string(rank).c_str(), 0700);
    chdir(std::to_string(rank).c_str());
  }
  MPI_Finalize();
  if (IS_CASE("after") && rank > 0)
    after();
}
