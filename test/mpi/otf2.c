// The OTF2 archive follows OTF2's headers: roots, bytes, requests, roles and communicators' events.
// RUN: %fresh && %mpicc -O2 %s -o app && env TICKWOOD_TRACE=1 TICKWOOD_TIMING=exact %mpiexec -n 3 ./app 2>/dev/null
// RUN: tickwood trace -o run.otf2 && otf2-print --warnings-as-errors -G run.otf2 | FileCheck %s --check-prefix=ROLE
// RUN: for rank in 0 1 2; do otf2-print --warnings-as-errors -L $rank run.otf2 > $rank; done
// RUN: for rank in 0 1 2; do FileCheck %s --check-prefixes=ALL,RANK$rank < $rank || exit; done

// Each request that starts also ends, once, and a cut leaves no end without its start.
// RUN: requests() { grep -E "^MPI_($1) " | sed 's/.*Request: //' | sort; }
// RUN: requests ISEND < 0 > started && requests ISEND_COMPLETE < 0 | diff - started
// RUN: test $(uniq started | wc -l) -ge 6 && not grep '^MPI_SEND ' 0
// RUN: tickwood trace --from $(tickwood trace --rank 0 | awk '/begin: MPI_Waitall/ { print $2 }') -o cut.otf2
// RUN: otf2-print --warnings-as-errors -L 0 cut.otf2 > late
// RUN: requests ISEND < late > started && requests ISEND_COMPLETE < late | diff - started

// ROLE-DAG: Name: "MPI_Isend" {{.*}} Role: POINT2POINT
// ROLE-DAG: Name: "MPI_Recv" {{.*}} Role: POINT2POINT
// ROLE-DAG: Name: "MPI_Barrier" {{.*}} Role: BARRIER
// ROLE-DAG: Name: "MPI_Bcast" {{.*}} Role: COLL_ONE2ALL
// ROLE-DAG: Name: "MPI_Gatherv" {{.*}} Role: COLL_ALL2ONE
// ROLE-DAG: Name: "MPI_Iallreduce" {{.*}} Role: COLL_ALL2ALL
// ROLE-DAG: Name: "MPI_Exscan" {{.*}} Role: COLL_OTHER
// ROLE-DAG: Name: "MPI_Init" {{.*}} Role: FUNCTION
// ROLE-DAG: Name: "MPI_Put" {{.*}} Role: RMA

#include <mpi.h>

#define WORLD MPI_COMM_WORLD
static int rank, out[100], in[100];
static const int counts[] = {1, 2, 3}, offsets[] = {0, 16, 32};

static void collectives(void) {
  MPI_Bcast(out, 2, MPI_INT, 0, WORLD);
  // RANK0: BCAST, {{.*}} Root: 0 {{.*}} Sent: 8, Received: 0
  // RANK1: BCAST, {{.*}} Root: 0 {{.*}} Sent: 0, Received: 8
  MPI_Gatherv(out, counts[rank], MPI_INT, in, counts, offsets, MPI_INT, 1, WORLD);
  // RANK0: GATHERV, {{.*}} Sent: 4, Received: 0
  // RANK1: GATHERV, {{.*}} Sent: 8, Received: 24
  MPI_Scatterv(out, counts, offsets, MPI_INT, rank == 1 ? MPI_IN_PLACE : in,
               rank == 1 ? 9 : counts[rank], MPI_INT, 1, WORLD);
  // RANK1: SCATTERV, {{.*}} Sent: 24, Received: 8
  // RANK2: SCATTERV, {{.*}} Sent: 0, Received: 12
  MPI_Allgather(out, 1, MPI_INT, in, 1, MPI_INT, WORLD);
  // ALL: ALLGATHER, {{.*}} Root: NONE, Sent: 4, Received: 12
  MPI_Alltoall(out, 2, MPI_INT, in, 2, MPI_INT, WORLD);
  // ALL: ALLTOALL, {{.*}} Sent: 24, Received: 24
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
  // RANK2: REDUCE_SCATTER, {{.*}} Sent: 24, Received: 12
  MPI_Exscan(out, in, 1, MPI_INT, MPI_SUM, WORLD);
  // RANK0: EXSCAN, {{.*}} Sent: 4, Received: 0
  // RANK1: EXSCAN, {{.*}} Sent: 4, Received: 4
}

static void betweenGroups(void) {
  MPI_Comm side, both;
  MPI_Comm_split(WORLD, rank == 2, 0, &side);
  // ALL:      ENTER {{.*}} "MPI_Comm_split"
  // ALL-NEXT: MPI_COLLECTIVE_BEGIN
  // ALL-NEXT: COMM_CREATE
  // ALL-NEXT: MPI_COLLECTIVE_END {{.*}} CREATE_HANDLE
  MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 0 : 2, 0, &both);
  const int root = rank == 1 ? MPI_ROOT : rank == 0 ? MPI_PROC_NULL : 1;
  MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, root, both);
  // RANK0: REDUCE, {{.*}} Root: THIS_GROUP, Sent: 0, Received: 0
  // RANK1: REDUCE, {{.*}} Root: SELF, Sent: 0, Received: 12
  // RANK2: REDUCE, {{.*}} Root: 1 {{.*}} Sent: 12, Received: 0
  MPI_Barrier(both);
  // ALL: BARRIER, {{.*}} Root: NONE
  MPI_Comm_free(&both);
  // ALL:      ENTER {{.*}} "MPI_Comm_free"
  // ALL-NEXT: MPI_COLLECTIVE_BEGIN
  // ALL-NEXT: COMM_DESTROY
  // ALL-NEXT: MPI_COLLECTIVE_END {{.*}} DESTROY_HANDLE
}

static void sends(void) {
  MPI_Request requests[3];
  // The first two may share a handle. The third cannot be done before the barrier.
  MPI_Isend(out, 1, MPI_INT, 1, 0, WORLD, &requests[0]);
  MPI_Isend(out, 1, MPI_INT, 1, 0, WORLD, &requests[1]);
  MPI_Issend(out, 5, MPI_INT, 1, 0, WORLD, &requests[2]);
  MPI_Barrier(WORLD);
  MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
  // RANK0: MPI_ISEND {{.*}} Length: 20, Request: [[SLOW:[0-9]+]]
  // RANK0: ENTER {{.*}} "MPI_Waitall"
  // RANK0: MPI_ISEND_COMPLETE {{.*}} Request: [[SLOW]]
  MPI_Send_init(out, 1, MPI_INT, 1, 0, WORLD, requests);
  for (int round = 0; round < 2; ++round) {
    MPI_Start(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
  }
  MPI_Request_free(requests);
  MPI_Issend(out, 1, MPI_INT, 1, 0, WORLD, requests);
  MPI_Request_free(requests);
#if MPI_VERSION >= 4
  MPI_Isendrecv(out, 1, MPI_INT, 0, 1, in, 1, MPI_INT, 0, 1, WORLD, requests);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
#endif
}

int main(int argc, char **argv) {
  MPI_Request request;
  MPI_Win window;
  int *memory;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  collectives();
  betweenGroups();
  if (rank == 0)
    sends();
  else
    MPI_Barrier(WORLD);
  for (int message = 0; rank == 1 && message < 6; ++message)
    MPI_Recv(in, 5, MPI_INT, 0, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Iallreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 1, MPI_INT, rank, 0, 1, MPI_INT, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
