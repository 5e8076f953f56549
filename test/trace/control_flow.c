// The timeline stays well nested through threads, signal handlers, jumps, forks and a kill.
// RUN: %fresh && tickwood cc clang -O2 -pthread -I%utils %s -o app
// RUN: export TICKWOOD_TRACE=1 TICKWOOD_TIMING=exact TICKWOOD_SUMMARY=none TICKWOOD_OUTPUT=run.tickwood
// RUN: ./app threads && tickwood trace run.tickwood | %check-log | grep -x '4000 Event begin: leaf'
// RUN: ./app fork && tickwood trace run.tickwood | %check-log | FileCheck %s --check-prefix=FORK
// RUN: ./app jumps && tickwood trace run.tickwood | tail | FileCheck %s --check-prefix=JUMPS
// RUN: env TICKWOOD_CLOCK=monotonic ./app jumps && tickwood trace run.tickwood | tail | FileCheck %s --check-prefix=JUMPS
// RUN: not --crash ./app abort && tickwood trace run.tickwood | %check-log | grep 'cause=SIGABRT'
// RUN: not --crash env TICKWOOD_OUTPUT=killed.tickwood ./app kill
// RUN: tickwood trace killed.trace | %check-log | grep -x '1000 Event begin: leaf'

// FORK:  2000 Event begin: leaf
// FORK:  2 Event begin: main
// JUMPS: {{^  }}[0] {{.*}} Event begin: last

#include "support.h"
#include <glob.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static sigjmp_buf landing;
static volatile int signals;

KEEP void leaf(void) { WORK(); }
KEEP void last(void) { WORK(); }

KEEP void *work(void *unused) {
  for (int call = 0; call < 1000; ++call)
    leaf();
  return unused;
}

KEEP void handler(int number) {
  leaf();
  if (++signals % 2 == 0)
    siglongjmp(landing, 1);
}

int main(int argc, char **argv) {
  if (IS_CASE("threads")) {
    pthread_t threads[4];
    for (int index = 0; index < 4; ++index)
      pthread_create(&threads[index], NULL, work, NULL);
    for (int index = 0; index < 4; ++index)
      pthread_join(threads[index], NULL);
  } else if (IS_CASE("fork")) {
    work(NULL);
    if (fork() == 0)
      work(NULL);
    wait(NULL);
  } else if (IS_CASE("jumps")) {
    if (sigsetjmp(landing, 1) == 0) {
      signal(SIGALRM, handler);
      setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
    }
    while (signals < 100)
      work(NULL);
    signal(SIGALRM, SIG_IGN);
    last();
  } else if (IS_CASE("abort")) {
    abort();
  } else {
    work(NULL);
    for (glob_t found; glob("killed.trace/*", 0, NULL, &found) != 0;)
      SLEEP(0.05);
    SLEEP(0.7);
    raise(SIGKILL);
  }
}
