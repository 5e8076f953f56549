// Each fiber has a call tree of its own, and its clock stops while it is suspended. Fibers may end by
// returning or by switching away for good, and may move to another thread.
// RUN: %check-program %s --that "f('fiber')['max'] < f('nap')['total']"

#include "support.h"
#include <pthread.h>
#include <ucontext.h>

static ucontext_t scheduler, contexts[2];
static char stacks[2][65536];

KEEP void step(void) { WORK(); }
KEEP void nap(void) { SLEEP(0.3); }
KEEP void yield(int index) { swapcontext(&contexts[index], &scheduler); }
KEEP void resume(int index) { swapcontext(&scheduler, &contexts[index]); }

KEEP void fiber(int index) {
  step();
  yield(index);
  step();
  if (index == 1)
    yield(index);
}

KEEP void start(int index) {
  getcontext(&contexts[index]);
  contexts[index].uc_stack = (stack_t){.ss_sp = stacks[index], .ss_size = sizeof stacks[index]};
  contexts[index].uc_link = &scheduler;
  makecontext(&contexts[index], (void (*)(void))fiber, 1, index);
  resume(index);
}

KEEP void *otherThread(void *unused) {
  resume(0);
  step();
  return unused;
}

int main(void) {
  for (int i = 0; i < 5000; ++i) {
    start(0);
    start(1);
    resume(0);
    resume(1);
  }
  start(0);
  nap();
  pthread_t thread;
  pthread_create(&thread, NULL, otherThread, NULL);
  pthread_join(thread, NULL);
}

// CHECK:      profile
// CHECK-NEXT: fiber 10001
// CHECK-NEXT: fiber/step 20002
// CHECK-NEXT: fiber/yield 15001
// CHECK-NEXT: main 1
// CHECK-NEXT: main/nap 1
// CHECK-NEXT: main/resume 10000
// CHECK-NEXT: main/start 10001
// CHECK-NEXT: main/start/resume 10001
// CHECK-NEXT: otherThread 1
// CHECK-NEXT: otherThread/resume 1
// CHECK-NEXT: otherThread/step 1
// CHECK-NEXT: end
