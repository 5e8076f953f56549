// Under MPI_THREAD_MULTIPLE, threads that share request handles and a communicator lose no count.
// The communicator reverses the ranks, and the traffic still names those of MPI_COMM_WORLD.
// RUN: %fresh && %mpicc -O2 -pthread -I%utils %s -o app && %mpiexec -n 2 ./app 2>/dev/null
// RUN: %python %utils/counters.py | FileCheck %s --match-full-lines
// RUN: %paths --that "report['processes'][0]['sends'] == [dict(rank=1, messages=200, bytes=2000)]"

// CHECK:      {{.*}}exchange/MPI_Irecv 400
// CHECK-NEXT: {{.*}}exchange/MPI_Isend 400 messages=400 bytes=4000
// CHECK-NEXT: {{.*}}exchange/MPI_Waitall 400 received_messages=400 received_bytes=4000

#include "support.h"
#include <mpi.h>
#include <pthread.h>

static int rank;
static MPI_Comm reversed;

KEEP void *exchange(void *argument) {
  const int tag = (long)argument;
  int out[4] = {0}, in[4];
  for (int i = 0; i < 50; ++i) {
    MPI_Request requests[2];
    MPI_Irecv(in, 4, MPI_INT, rank, tag, reversed, &requests[0]);
    MPI_Isend(out, tag + 1, MPI_INT, rank, tag, reversed, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  return NULL;
}

int main(int argc, char **argv) {
  int provided;
  pthread_t threads[4];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &reversed);
  for (long i = 0; i < 4; ++i)
    pthread_create(&threads[i], NULL, exchange, (void *)i);
  for (int i = 0; i < 4; ++i)
    pthread_join(threads[i], NULL);
  return MPI_Finalize();
}
