// `tickwood run` samples a program that has no hooks, in all of its threads, and adds nothing to one
// that has. The commands of a script leave no profiles.
// REQUIRES: native
// RUN: %fresh && clang -O2 -I%utils %s -o plain && tickwood run ./plain
// RUN: %paths --that "f('spin')['self'] > 0.1 and report['threads'] == 2 and f('[not instrumented]')['calls'] == 2"
// RUN: %paths --that "f('[not instrumented]')['self'] < report['wall_time']['max']"
// RUN: tickwood cc clang -O2 -I%utils %s -o app && rm *.tickwood && tickwood run ./app
// RUN: %paths --that "'[not instrumented]' not in functions and f('spin')['calls'] == 1"
// RUN: rm *.tickwood && not tickwood run sh -c 'ls; ls; exit 3' && test $(ls *.tickwood | wc -l) = 1
// RUN: not tickwood run 2>&1 | grep 'expected a command'
// RUN: not tickwood run ./absent 2>&1 | grep 'cannot run ./absent: No such file'

#include "support.h"
#include <pthread.h>

KEEP void *spin(void *unused) {
  SPIN(0.2);
  SLEEP(0.2);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, spin, NULL);
  pthread_join(thread, NULL);
}
