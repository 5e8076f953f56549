// An instrumented handler may interrupt any hook, and call what it interrupted. Counts stay exact,
// errno survives, and the program's sleep is not interrupted by the profiler.
// RUN: %fresh && tickwood cc clang %flags -O2 -I%utils %s -o app && tickwood cc clang %flags -O0 -I%utils %s -o app0
// RUN: %run ./app > counts && %paths --that "$(cat counts)"
// RUN: %run ./app0 > counts && %paths --that "$(cat counts)"
// RUN: env TICKWOOD_TIMING=exact %run ./app > counts && %paths --that "$(cat counts)"

#include "support.h"
#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <sys/time.h>

static volatile long handled;

KEEP void leaf(void) { WORK(); }
KEEP void shared(void) { leaf(); }

KEEP void handler(int number) {
  shared();
  handled = handled + 1;
}

int main(void) {
  signal(SIGALRM, handler);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 50}, {0, 50}}, NULL);
  long calls = 0;
  for (errno = EDOM; handled < 3000; ++calls)
    shared();
  assert(errno == EDOM);
  setitimer(ITIMER_REAL, &(struct itimerval){}, NULL);
  assert(nanosleep(&(struct timespec){0, 20000000}, NULL) == 0);
  printf("f('handler')['calls'] == %ld and f('shared')['calls'] == f('leaf')['calls'] == %ld\n", handled,
         calls + handled);
}
