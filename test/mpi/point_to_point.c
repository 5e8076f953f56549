// Messages and bytes of each kind of point-to-point call equal those derived by hand. Each function
// runs on both ranks.
// RUN: %fresh && %mpicc -O2 -I%utils %s -o app && %mpiexec -n 2 ./app 2>/dev/null
// RUN: %python %utils/counters.py | FileCheck %s --match-full-lines

#include "support.h"
#include <assert.h>
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
static int rank, other;
static double out[100], in[100][10];

KEEP void blocking(void) {
  if (rank == 0)
    MPI_Ssend(out, 3, MPI_DOUBLE, 1, 0, WORLD);
  else
    MPI_Recv(in, 100, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
}
// CHECK:      main/blocking 2
// CHECK-NEXT: main/blocking/MPI_Recv 1 received_messages=1 received_bytes=24
// CHECK-NEXT: main/blocking/MPI_Ssend 1 messages=1 bytes=24

KEEP void cancelled(void) {
  MPI_Request request;
  int isDone;
  MPI_Irecv(in, 1, MPI_INT, other, 99, WORLD, &request);
  MPI_Test(&request, &isDone, MPI_STATUS_IGNORE);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
// CHECK:      main/cancelled/MPI_Test 2
// CHECK-NEXT: main/cancelled/MPI_Wait 2

KEEP void derived(void) {
  MPI_Datatype strided;
  MPI_Status status;
  MPI_Type_vector(3, 2, 5, MPI_INT, &strided);
  MPI_Type_commit(&strided);
  MPI_Sendrecv(out, 2, strided, other, 7, in, 5, strided, other, 7, WORLD, &status);
  assert(status.MPI_SOURCE == other && status.MPI_TAG == 7);
  MPI_Sendrecv_replace(out, 1, strided, other, 0, other, 0, WORLD, MPI_STATUS_IGNORE);
  MPI_Type_free(&strided);
}
// CHECK:      main/derived/MPI_Sendrecv 2 messages=2 bytes=96 received_messages=2 received_bytes=96
// CHECK-NEXT: main/derived/MPI_Sendrecv_replace 2 messages=2 bytes=48 received_messages=2 received_bytes=48

static int errors;
static void onError(MPI_Comm *communicator, int *code, ...) { ++errors; }

KEEP void invalid(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(onError, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  assert(MPI_Send(out, 1, MPI_DATATYPE_NULL, other, 0, WORLD) != MPI_SUCCESS);
  assert(MPI_Send(out, 1, MPI_INT, 77, 0, WORLD) != MPI_SUCCESS);
  assert(MPI_Send(out, -1, MPI_INT, other, 0, WORLD) != MPI_SUCCESS);
  assert(MPI_Send(out, 1, MPI_INT, other, 0, MPI_COMM_NULL) != MPI_SUCCESS);
  assert(MPI_Waitall(3, NULL, MPI_STATUSES_IGNORE) != MPI_SUCCESS);
  assert(errors == 5);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
}
// CHECK:      main/invalid/MPI_Send 8

static int onFree(MPI_Comm dying, int key, void *inner, void *unused) {
  MPI_Barrier(dying);
  return MPI_Comm_free(inner);
}

/// A callback's calls count, and a handle that returns stands for its new communicator.
KEEP void libraryStyle(void) {
  MPI_Comm outer, inner;
  int key;
  MPI_Comm_dup(MPI_COMM_SELF, &outer);
  MPI_Comm_dup(MPI_COMM_SELF, &inner);
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, onFree, &key, NULL);
  MPI_Comm_set_attr(outer, key, &inner);
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, inner);
  MPI_Comm_free(&outer);
  MPI_Comm_dup(WORLD, &outer);
  MPI_Comm_dup(WORLD, &inner);
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, outer);
  MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, inner);
}
// CHECK: main/libraryStyle/MPI_Allreduce 6 reductions=4 collective_bytes=24
// CHECK: main/libraryStyle/MPI_Comm_free/onFree/MPI_Barrier 2

KEEP void many(void) {
  MPI_Request requests[100];
  for (int i = 0; i < 50; ++i)
    MPI_Irecv(in[i], 10, MPI_DOUBLE, other, i, WORLD, &requests[i]);
  for (int i = 0; i < 50; ++i)
    MPI_Isend(out, 2, MPI_DOUBLE, other, i, WORLD, &requests[50 + i]);
  MPI_Waitall(100, requests, MPI_STATUSES_IGNORE);
}
// CHECK:      main/many/MPI_Irecv 100
// CHECK-NEXT: main/many/MPI_Isend 100 messages=100 bytes=1600
// CHECK-NEXT: main/many/MPI_Waitall 2 received_messages=100 received_bytes=1600

/// So many short calls that they are no longer timed.
KEEP void massive(void) {
  for (int i = 0; i < 200000; ++i)
    MPI_Sendrecv(out, 1, MPI_INT, 0, 0, in, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
}
// CHECK: main/massive/MPI_Sendrecv 400000 messages=400000 bytes=1600000 received_messages=400000 received_bytes=1600000

KEEP void matched(void) {
  MPI_Request request;
  MPI_Message message;
  MPI_Isend(out, 5, MPI_CHAR, other, 0, WORLD, &request);
  MPI_Mprobe(other, 0, WORLD, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(in, 80, MPI_CHAR, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
// CHECK:      main/matched/MPI_Mrecv 2 received_messages=2 received_bytes=10
// CHECK-NEXT: main/matched/MPI_Wait 2

KEEP void nobody(void) {
  MPI_Request request;
  MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Irecv(in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}
// CHECK:      main/nobody/MPI_Sendrecv 2
// CHECK-NEXT: main/nobody/MPI_Wait 2

KEEP void persistent(void) {
  MPI_Request requests[2];
  MPI_Recv_init(in, 10, MPI_INT, other, 0, WORLD, &requests[0]);
  MPI_Send_init(out, 3, MPI_INT, other, 0, WORLD, &requests[1]);
  for (int i = 0; i < 5; ++i) {
    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  }
  MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}
// CHECK:      main/persistent/MPI_Send_init 2
// CHECK-NEXT: main/persistent/MPI_Startall 10 messages=10 bytes=120
// CHECK-NEXT: main/persistent/MPI_Wait 2
// CHECK-NEXT: main/persistent/MPI_Waitall 10 received_messages=10 received_bytes=120

KEEP void polled(void) {
  for (int way = 0; way < 6; ++way) {
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    int isDone, index;
    MPI_Irecv(in, 10, MPI_INT, other, 0, WORLD, &requests[1]);
    MPI_Send(out, way + 1, MPI_INT, other, 0, WORLD);
    while (requests[1] != MPI_REQUEST_NULL)
      way == 0   ? MPI_Test(&requests[1], &isDone, MPI_STATUS_IGNORE)
      : way == 1 ? MPI_Testall(2, requests, &isDone, MPI_STATUSES_IGNORE)
      : way == 2 ? MPI_Testany(2, requests, &index, &isDone, MPI_STATUS_IGNORE)
      : way == 3 ? MPI_Testsome(2, requests, &isDone, &index, MPI_STATUSES_IGNORE)
      : way == 4 ? MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE)
                 : MPI_Waitsome(2, requests, &isDone, &index, MPI_STATUSES_IGNORE);
  }
}
// CHECK:      main/polled/MPI_Test {{[0-9]+}} received_messages=2 received_bytes=8
// CHECK-NEXT: main/polled/MPI_Testall {{[0-9]+}} received_messages=2 received_bytes=16
// CHECK-NEXT: main/polled/MPI_Testany {{[0-9]+}} received_messages=2 received_bytes=24
// CHECK-NEXT: main/polled/MPI_Testsome {{[0-9]+}} received_messages=2 received_bytes=32
// CHECK-NEXT: main/polled/MPI_Waitany 2 received_messages=2 received_bytes=40
// CHECK-NEXT: main/polled/MPI_Waitsome 2 received_messages=2 received_bytes=48

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  other = 1 - rank;
  blocking();
  cancelled();
  derived();
  invalid();
  libraryStyle();
  many();
  massive();
  matched();
  nobody();
  persistent();
  polled();
  return MPI_Finalize();
}
