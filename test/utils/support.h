// For test programs. These are macros, so that they add no rows to a profile.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static volatile long sink;

#define KEEP __attribute__((noinline))
/// A side effect, so that no call is optimised away.
#define WORK() __atomic_store_n(&sink, __atomic_load_n(&sink, __ATOMIC_RELAXED) + 1, __ATOMIC_RELAXED)
#define IS_CASE(name) (strcmp(argv[1], name) == 0)

#define SLEEP(seconds)                                                                             \
  do {                                                                                             \
    struct timespec left = {0, (long)((seconds) * 1e9)};                                           \
    while (nanosleep(&left, &left) != 0) {                                                         \
    }                                                                                              \
  } while (0)

/// Works for that much of the thread's processor time.
#define SPIN(seconds)                                                                              \
  do {                                                                                             \
    struct timespec from, now;                                                                     \
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &from);                                                 \
    do {                                                                                           \
      for (int spins = 0; spins < 100000; ++spins)                                                 \
        WORK();                                                                                    \
      clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);                                                \
    } while ((now.tv_sec - from.tv_sec) + (now.tv_nsec - from.tv_nsec) * 1e-9 < (seconds));        \
  } while (0)
