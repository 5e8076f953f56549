// Collective, one-sided and file calls on three ranks count what is derived by hand, and the calls
// that MPI makes itself do not show.
// RUN: %fresh && %mpicc -O2 -I%utils %s -o app && %mpiexec -n 3 ./app 2>/dev/null
// RUN: %python %utils/counters.py | FileCheck %s --match-full-lines

#include "support.h"
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
#define NO_TYPE MPI_DATATYPE_NULL
static int rank, out[100], in[100];
static const int counts[] = {1, 2, 3}, offsets[] = {0, 16, 32}, twos[] = {2, 2, 2};

KEEP void alone(void) { MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF); }
// CHECK: main/alone/MPI_Allreduce 3 collective_bytes=12

KEEP void between(void) {
  MPI_Comm side, both;
  MPI_Comm_split(WORLD, rank == 2, 0, &side);
  MPI_Intercomm_create(side, 0, WORLD, rank == 2 ? 0 : 2, 0, &both);
  const int root = rank == 0 ? MPI_ROOT : rank == 1 ? MPI_PROC_NULL : 0;
  MPI_Bcast(out, 5, MPI_INT, root, both);
  MPI_Reduce(out, in, 3, MPI_INT, MPI_SUM, root, both);
  MPI_Alltoall(out, 1, MPI_INT, in, 1, MPI_INT, both);
  if (rank == 1)
    MPI_Send(out, 7, MPI_INT, 0, 0, both);
  if (rank == 2)
    MPI_Recv(in, 7, MPI_INT, 1, 0, both, MPI_STATUS_IGNORE);
  MPI_Comm_free(&both);
}
// CHECK:      main/between/MPI_Alltoall 3 reductions=3 collective_bytes=16
// CHECK-NEXT: main/between/MPI_Bcast 3 reductions=3 collective_bytes=20
// CHECK:      main/between/MPI_Reduce 3 reductions=3 collective_bytes=12
// CHECK-NEXT: main/between/MPI_Send 1 messages=1 bytes=28

KEEP void files(void) {
  MPI_File file;
  MPI_Request request;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 40 * rank, out, 10, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_iwrite_at(file, 40 * rank, out, 2, MPI_INT, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_read_at(file, 100, in, 50, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}
// CHECK:      main/files 3
// CHECK-NEXT: main/files/MPI_Barrier 3
// CHECK-NEXT: main/files/MPI_File_close 3
// CHECK-NEXT: main/files/MPI_File_iwrite_at 3 file_bytes=24
// CHECK-NEXT: main/files/MPI_File_open 3
// CHECK-NEXT: main/files/MPI_File_read_at 3 file_bytes=60
// CHECK-NEXT: main/files/MPI_File_sync 3
// CHECK-NEXT: main/files/MPI_File_write_at_all 3 file_bytes=120
// CHECK-NEXT: main/files/MPI_Wait 3

KEEP void inPlace(void) {
  const MPI_Datatype types[] = {MPI_INT, MPI_INT, MPI_INT};
  MPI_Allgather(MPI_IN_PLACE, 9, NO_TYPE, in, 2, MPI_INT, WORLD);
  MPI_Allgatherv(MPI_IN_PLACE, 9, NO_TYPE, in, counts, offsets, MPI_INT, WORLD);
  MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, in, twos, offsets, types, WORLD);
  if (rank == 1) {
    MPI_Gatherv(MPI_IN_PLACE, 9, NO_TYPE, in, counts, offsets, MPI_INT, 1, WORLD);
    MPI_Scatterv(out, counts, offsets, MPI_INT, MPI_IN_PLACE, 9, NO_TYPE, 1, WORLD);
  } else {
    MPI_Gatherv(out, counts[rank], MPI_INT, NULL, NULL, NULL, NO_TYPE, 1, WORLD);
    MPI_Scatterv(NULL, NULL, NULL, NO_TYPE, in, counts[rank], MPI_INT, 1, WORLD);
  }
}
// CHECK:      main/inPlace/MPI_Allgather 3 reductions=3 collective_bytes=24
// CHECK-NEXT: main/inPlace/MPI_Allgatherv 3 reductions=3 collective_bytes=24
// CHECK-NEXT: main/inPlace/MPI_Alltoallw 3 reductions=3 collective_bytes=72
// CHECK-NEXT: main/inPlace/MPI_Gatherv 3 reductions=3 collective_bytes=24
// CHECK-NEXT: main/inPlace/MPI_Scatterv 3 reductions=3 collective_bytes=24

KEEP void neighbours(void) {
  MPI_Comm line;
  MPI_Cart_create(WORLD, 1, (int[]){3}, (int[]){0}, 0, &line);
  MPI_Neighbor_alltoall(out, 2, MPI_INT, in, 2, MPI_INT, line);
}
// CHECK: main/neighbours/MPI_Neighbor_alltoall 3 collective_bytes=32

KEEP void oneSided(void) {
  MPI_Win window;
  int *memory;
  const int next = (rank + 1) % 3;
  MPI_Win_allocate(400, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(out, 4, MPI_INT, next, 0, 4, MPI_INT, window);
  MPI_Put(out, 4, MPI_INT, MPI_PROC_NULL, 0, 4, MPI_INT, window);
  MPI_Get_accumulate(NULL, 0, MPI_INT, in, 2, MPI_INT, next, 10, 2, MPI_INT, MPI_NO_OP, window);
  MPI_Fetch_and_op(out, in + 5, MPI_INT, next, 20, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
}
// CHECK:      main/oneSided/MPI_Fetch_and_op 3 one_sided_calls=3 one_sided_bytes=12
// CHECK-NEXT: main/oneSided/MPI_Get_accumulate 3 one_sided_calls=3 one_sided_bytes=24
// CHECK-NEXT: main/oneSided/MPI_Put 6 one_sided_calls=3 one_sided_bytes=48

KEEP void plain(void) {
  MPI_Request request;
  MPI_Bcast(out, 10, MPI_INT, 2, WORLD);
  MPI_Iallreduce(out, in, 2, MPI_INT, MPI_SUM, WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Reduce(out, in, 1, MPI_INT, MPI_SUM, 0, WORLD);
  MPI_Reduce_scatter(out, in, counts, MPI_INT, MPI_SUM, WORLD);
  MPI_Scatter(out, 2, MPI_INT, in, 2, MPI_INT, 0, WORLD);
}
// CHECK:      main/plain/MPI_Bcast 3 reductions=3 collective_bytes=40
// CHECK-NEXT: main/plain/MPI_Iallreduce 3 reductions=3 collective_bytes=24
// CHECK-NEXT: main/plain/MPI_Reduce 3 reductions=3 collective_bytes=12
// CHECK-NEXT: main/plain/MPI_Reduce_scatter 3 reductions=3 collective_bytes=72
// CHECK-NEXT: main/plain/MPI_Scatter 3 reductions=3 collective_bytes=24

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  alone();
  between();
  files();
  inPlace();
  neighbours();
  oneSided();
  plain();
  return MPI_Finalize();
}
