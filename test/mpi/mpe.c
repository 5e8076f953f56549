// An MPE client gets its log with or without instrumentation and TICKWOOD_TRACE, whatever its habits.
// RUN: %fresh && $(echo %mpicc | cut -d" " -f3-) -I%prefix/include %s -L%prefix/lib -Wl,-rpath,%prefix/lib -lmpe -o plain
// RUN: %mpiexec -n 2 ./plain && test "$(echo *)" = "client.timeline plain"
// RUN: tickwood trace client | %python %S/../trace/Inputs/check_log.py | FileCheck %s --implicit-check-not=stopped
// RUN: tickwood trace client.timeline -o client.otf2 2>&1 | grep 'all 1 messages matched'
// RUN: otf2-print --warnings-as-errors client.otf2 | grep -c 'ENTER .*"outer"' | grep -x 2

// RUN: %mpicc -I%prefix/include %s -lmpe -L%prefix/lib -o traced && env TICKWOOD_TRACE=1 %mpiexec -n 2 ./traced 2>/dev/null
// RUN: tickwood trace *.tickwood | %python %S/../trace/Inputs/check_log.py > counts
// RUN: FileCheck %s < counts && grep -x '2 Event begin: main' counts
// RUN: %paths | not grep MPI_Isend

// CHECK: 2 Event begin: inner (info=grid 7 of -2, 0.25)
// CHECK: 200 Event begin: leaky
// CHECK: 2 Event begin: outer
// CHECK: 2 Event end: inner
// CHECK: 2 Event end: outer
// CHECK: 2 Mark: MPE event 0
// CHECK: 2 Mark: note (info=hi)
// CHECK: 1 Receive (from=0, tag=9, bytes=64, on=MPE's messages)

#include <assert.h>
#include <mpe.h>
#include <string.h>
#include <sys/mman.h>

int main(int argc, char **argv) {
  int rank, outer[2], inner[2], leaky[2], note, stopped, position = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  assert(MPE_Log_bare_event(1) == MPE_LOG_NOT_INITIALIZED && MPE_Initialized_logging() == 0);
  assert(MPE_Init_log() == MPE_LOG_OK && MPE_Init_log() == MPE_LOG_OK);
  MPE_Log_get_state_eventIDs(&outer[0], &outer[1]);
  MPE_Log_get_state_eventIDs(&inner[0], &inner[1]);
  MPE_Log_get_state_eventIDs(&leaky[0], &leaky[1]);
  MPE_Log_get_solo_eventID(&note);
  MPE_Log_get_solo_eventID(&stopped);
  assert(outer[0] == 600 && note == 5000);

  MPE_LOG_BYTES payload;
  const int integers[] = {7, -2};
  const double real = 0.25;
  MPE_Log_pack(payload, &position, 's', 4, "grid");
  MPE_Log_pack(payload, &position, 'd', 2, integers);
  MPE_Log_pack(payload, &position, 'E', 1, &real);
  assert(MPE_Log_pack(payload, &position, 's', 9, "too large") == MPE_LOG_PACK_FAIL);
  assert(MPE_Log_pack(payload, &position, '?', 1, "") == MPE_LOG_PACK_FAIL && position == 22);

  for (int time = 0; time < 100; ++time)
    MPE_Log_bare_event(leaky[0]);
  MPE_Log_bare_event(outer[0]);
  MPE_Log_event(inner[0], 0, payload);
  MPE_Log_bare_event(outer[1]);
  MPE_Log_event(inner[1], 0, NULL);
  MPE_Log_bare_event(inner[1]);
  MPE_Log_bare_event(0);

  char *pages = mmap(NULL, 2 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages + (1 << 16), 1 << 16, PROT_NONE);
  MPE_Log_event(note, 0, strcpy(pages + (1 << 16) - 3, "hi"));

  MPE_Stop_log();
  MPE_Log_bare_event(stopped);
  MPE_Start_log();
  (rank == 0 ? MPE_Log_send : MPE_Log_receive)(1 - rank, 9, 64);
  MPE_Log_send(MPI_PROC_NULL, 0, 0);

  if (rank == 0) {
    MPE_Describe_state(outer[0], outer[1], "outer", "red");
    MPE_Describe_info_state(inner[0], inner[1], "inner", "blue:gray", "%s %d of %d, %E");
    MPE_Describe_state(leaky[0], leaky[1], "leaky", "MPE_CHOOSE_COLOR");
    MPE_Describe_info_event(note, "note", "green", "%s");
    MPE_Describe_event(stopped, "stopped", "green");
  }
  assert(MPE_Finish_log("client") == MPE_LOG_OK && MPE_Initialized_logging() == 2);
  assert(MPE_Finish_log("again") == MPE_LOG_OK);
  MPI_Finalize();
}
