/* MPE's logging calls, on Tickwood's timeline. Link with -lmpe. See docs/other-tools.md. */
#ifndef TICKWOOD_MPE_LOG_H
#define TICKWOOD_MPE_LOG_H

#include <mpi.h>

/* NOLINTBEGIN(readability-identifier-naming, modernize-*): MPE's C interface */

#define MPE_LOG_OK 0
#define MPE_LOG_LOCKED_OUT 1
#define MPE_LOG_NO_MEMORY 2
#define MPE_LOG_FILE_PROB 3
#define MPE_LOG_NOT_INITIALIZED 4
#define MPE_LOG_PACK_FAIL 5

#define MPE_Log_OK MPE_LOG_OK
#define MPE_Log_LOCKED_OUT MPE_LOG_LOCKED_OUT
#define MPE_Log_NO_MEMORY MPE_LOG_NO_MEMORY
#define MPE_Log_FILE_PROB MPE_LOG_FILE_PROB
#define MPE_Log_NOT_INITIALIZED MPE_LOG_NOT_INITIALIZED
#define MPE_Log_PACK_FAIL MPE_LOG_PACK_FAIL

#define MPE_LOG_BYTESIZE (4 * sizeof(double))
typedef char MPE_LOG_BYTES[MPE_LOG_BYTESIZE];

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* These three are collective over MPI_COMM_WORLD. Finishing writes `name`.timeline. */
int MPE_Init_log(void);
int MPE_Log_sync_clocks(void);
int MPE_Finish_log(const char *name);

/* 0 before MPE_Init_log, 1 after it, and 2 after MPE_Finish_log. */
int MPE_Initialized_logging(void);
const char *MPE_Log_merged_logfilename(void);

int MPE_Stop_log(void);
int MPE_Start_log(void);

/* Every rank must ask for its numbers in the same order. */
int MPE_Log_get_state_eventIDs(int *begin, int *end);
int MPE_Log_get_solo_eventID(int *event);
int MPE_Log_get_event_number(void);

/* One rank's description serves all. `format` says how to show a payload. */
int MPE_Describe_state(int begin, int end, const char *name, const char *color);
int MPE_Describe_info_state(int begin, int end, const char *name, const char *color,
                            const char *format);
int MPE_Describe_comm_state(MPI_Comm comm, int begin, int end, const char *name, const char *color,
                            const char *format);
int MPE_Describe_event(int event, const char *name, const char *color);
int MPE_Describe_info_event(int event, const char *name, const char *color, const char *format);
int MPE_Describe_comm_event(MPI_Comm comm, int event, const char *name, const char *color,
                            const char *format);

/* Appends `count` values. Tokens, which are also the letters after % in a format: s for characters;
 * h, d and l for integers of 2, 4 and 8 bytes; x and X for hexadecimal ones of 4 and 8; e and E for
 * floats of 4 and 8. */
int MPE_Log_pack(MPE_LOG_BYTES payload, int *position, char token, int count, const void *data);

/* A payload is null, packed, or a C string. */
int MPE_Log_event(int event, int unused, const char *payload);
int MPE_Log_info_event(int event, const char *payload);
int MPE_Log_comm_event(MPI_Comm comm, int event, const char *payload);
int MPE_Log_bare_event(int event);

int MPE_Log_send(int receiver, int tag, int bytes);
int MPE_Log_receive(int sender, int tag, int bytes);
int MPE_Log_comm_send(MPI_Comm comm, int receiver, int tag, int bytes);
int MPE_Log_comm_receive(MPI_Comm comm, int sender, int tag, int bytes);

/* Does nothing: threads need no introduction. */
void MPE_Log_thread_sync(int threads);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* NOLINTEND(readability-identifier-naming, modernize-*) */

#endif
