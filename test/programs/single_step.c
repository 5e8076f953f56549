// A signal handler can unwind from every instruction of the hooks, in each way through them.
// REQUIRES: x86_64, native
// RUN: %fresh && printf 'include *\nexclude onStep\nalways copy\n' > filter
// RUN: tickwood cc --filter filter clang -O2 -I%utils %s -o app
// RUN: ./app && env TICKWOOD_TIMING=exact TICKWOOD_TRACE=1 ./app

#include "support.h"
#include <signal.h>
#include <unwind.h>

static long steps, lost;
static void *inMain;
// The instructions that change the flags have no unwinding information themselves.
static volatile int inCalls;

__attribute__((no_profile_instrument_function)) static _Unwind_Reason_Code
look(struct _Unwind_Context *frame, void *found) {
  *(int *)found |= (void *)_Unwind_GetIP(frame) == inMain;
  return _URC_NO_REASON;
}

static void onStep(int number) {
  if (!inCalls)
    return;
  int found = 0;
  _Unwind_Backtrace(look, &found);
  ++steps;
  lost += !found;
}

static inline void copy(void) { WORK(); }
KEEP void hot(void) { copy(); }

KEEP void stepThrough(int calls) {
  inMain = __builtin_return_address(0);
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | 0x100);
  inCalls = 1;
  while (calls-- > 0)
    hot();
  inCalls = 0;
  __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~0x100);
}

int main(void) {
  signal(SIGTRAP, onStep);
  stepThrough(3);
  for (int i = 0; i < 100000; ++i)
    hot();
  stepThrough(2);
  printf("%ld of %ld steps lost\n", lost, steps);
  return steps < 500 || lost != 0;
}
