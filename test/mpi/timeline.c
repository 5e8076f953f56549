// Every kind of message is matched and follows its send, though the ranks' clocks are far apart
// and drift.
// RUN: %fresh && %mpicc -O2 -rdynamic -I%utils %s -o app
// RUN: env TICKWOOD_TRACE=1 TICKWOOD_TIMING=exact %mpiexec -n 3 ./app 2>/dev/null
// RUN: test $(ls -d *.trace | wc -l) = 1 && tickwood trace *.tickwood -o log 2>&1 | grep 'all 30 messages matched'
// RUN: %python %S/../trace/Inputs/check_log.py < log | FileCheck %s
// RUN: %python -c "assert float(open('log').readlines()[-1].split()[1]) < 200"
// RUN: tickwood trace -o run.otf2 && otf2-print --warnings-as-errors run.otf2 | FileCheck %s --check-prefix=OTF2
// RUN: tickwood trace --rank 1 -o one.otf2 && otf2-print --warnings-as-errors --silent one.otf2
// RUN: tickwood trace --rank 1 | not grep -v '^ *.1]'

// Each arrow joins a send and a receive of one size, even where receives finish out of order.
// RUN: tickwood trace -o run.pftrace && protoc --decode_raw < run.pftrace > packets
// RUN: %python -c "import re; t = open('packets').read(); \
// RUN:   ends = [dict(re.findall(n + r': (0x\w+).*?\"bytes\"\s+3: (\d+)', t, re.S)) for n in ('47', '48')]; \
// RUN:   assert len(ends[0]) == 30 and ends[0] == ends[1], ends"

// CHECK: 1 Collective (call=MPI_Bcast, root=2, bytes=4, on=communicator 1)
// CHECK: 3 Create: communicator 1
// CHECK: 3 Free: communicator 1
// CHECK: 1 Receive (from=0, tag=2, bytes=8, on=communicator 1)

// OTF2-DAG: MPI_COLLECTIVE_END {{.*}} BCAST, Communicator: "communicator 1" {{.*}} Root: 0
// OTF2-DAG: MPI_IRECV {{.*}} Tag: 2, Length: 8

#include "support.h"
#include <mpi.h>
#include <sys/syscall.h>
#include <unistd.h>

// Each rank's clock is 1000 s ahead of the last one's, and gains 0.1% on it.
__attribute__((no_profile_instrument_function)) int clock_gettime(clockid_t clock,
                                                                  struct timespec *time) {
  const int result = syscall(SYS_clock_gettime, clock, time);
  const char *rank = getenv("PMI_RANK") ? getenv("PMI_RANK") : getenv("OMPI_COMM_WORLD_RANK");
  if (clock == CLOCK_MONOTONIC && rank != NULL && rank[0] != '0') {
    long now = time->tv_sec * 1000000000L + time->tv_nsec;
    now += (rank[0] - '0') * (1000000000000L + now / 1000);
    *time = (struct timespec){now / 1000000000, now % 1000000000};
  }
  return result;
}

int main(int argc, char **argv) {
  int rank, out[8] = {0}, in[3][8];
  MPI_Comm reversed, copy;
  MPI_Request requests[3];
  MPI_Message message;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  MPI_Comm_dup(reversed, &copy);
  MPI_Comm_rank(reversed, &rank);
  const int next = (rank + 1) % 3, previous = (rank + 2) % 3;

  MPI_Sendrecv(out, 1, MPI_INT, next, 1, in[0], 8, MPI_INT, MPI_ANY_SOURCE, 1, copy, MPI_STATUS_IGNORE);
  MPI_Irecv(in[0], 8, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, reversed, &requests[0]);
  MPI_Ssend(out, 2, MPI_INT, next, 2, reversed);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  SLEEP(0.1);

  for (int index = 0; index < 3; ++index)
    MPI_Irecv(in[index], 8, MPI_INT, index == 1 ? MPI_ANY_SOURCE : previous, 3, copy, &requests[index]);
  for (int index = 0; index < 3; ++index)
    MPI_Send(out, 3 + index, MPI_INT, next, 3, copy);
  for (int index = 3; index-- > 0;)
    MPI_Wait(&requests[index], MPI_STATUS_IGNORE);

  MPI_Irecv(in[0], 8, MPI_INT, previous, 4, copy, &requests[0]);
  MPI_Cancel(&requests[0]);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Barrier(copy);
  MPI_Isend(out, 5, MPI_INT, next, 4, copy, &requests[0]);
  MPI_Mprobe(MPI_ANY_SOURCE, 4, copy, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in[0], 8, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);

  MPI_Recv_init(in[0], 8, MPI_INT, previous, 5, copy, &requests[0]);
  MPI_Send_init(out, 6, MPI_INT, next, 5, copy, &requests[1]);
  for (int round = 0; round < 3; ++round) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
#if MPI_VERSION >= 4
  MPI_Request exchange;
  MPI_Isendrecv(out, 7, MPI_INT, next, 6, in[0], 7, MPI_INT, previous, 6, copy, &exchange);
  MPI_Wait(&exchange, MPI_STATUS_IGNORE);
#else
  MPI_Sendrecv_replace(out, 7, MPI_INT, next, 6, previous, 6, copy, MPI_STATUS_IGNORE);
#endif
  MPI_Bcast(out, 1, MPI_INT, 0, reversed);
  MPI_Comm_free(&reversed);
  MPI_Finalize();
}
