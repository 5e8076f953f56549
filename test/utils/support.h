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
