// Code that Tickwood did not compile sees its own signals, and its exits, jumps and fibers are followed.
// REQUIRES: native
// RUN: clang -O2 -shared -fPIC %S/Inputs/foreign.c -o %t.so
// RUN: %check-program %s %t.so --cases signals,worker,jump,fiber
// RUN: %check-program %s %t.so --cases jump --levels 2 --env TICKWOOD_TIMING=exact --that "report['peak_memory']['max'] < 15e6"
// RUN: %check-program %s %t.so --cases masked --levels 2 --that "f('spin')['lines']"

// So does a library that is loaded later, and an interpreter that loads Tickwood's.
// RUN: clang -O2 -shared -fPIC %S/Inputs/foreign.c -o %t.late.so
// RUN: %check-program %s %t.so -DLATE='"%t.late.so"' -ldl --cases signals --levels 2
// RUN: %fresh && tickwood cc clang -O2 -I%utils -shared -fPIC %s %t.so -o guest.so
// RUN: %python -c 'import ctypes, os; guest = ctypes.CDLL("./guest.so"); os.wait() if os.fork() else (guest.step(), os._exit(0))'
// RUN: tickwood merge *.tickwood -o all && %paths all | grep -x 'step 1'

#include "support.h"
#include <dlfcn.h>

void showSignals(void), showPending(void (*)(void)), inWorker(void (*)(void));
void protect(void (*)(void)), fail(void);
void startFiber(void (*)(void)), yield(void), resume(void);

KEEP void step(void) { WORK(); }
KEEP void spin(void) { SPIN(0.1); }

KEEP void failing(void) {
  fail();
  WORK();
}

KEEP void fiber(void) {
  yield();
  step();
}

int main(int argc, char **argv) {
  // SIGNALS: profile
  if (IS_CASE("signals")) {
#ifdef LATE
    ((void (*)(void))dlsym(dlopen(LATE, RTLD_LAZY), "showSignals"))();
#endif
    showSignals();
  }
  // MASKED: profile
  if (IS_CASE("masked"))
    showPending(spin);
  // WORKER: profile
  // WORKER: profile _exit
  // WORKER: main/step 1
  if (IS_CASE("worker"))
    inWorker(step);
  // JUMP:      profile
  // JUMP-NEXT: main 1
  // JUMP-NEXT: main/failing 300000
  // JUMP-NEXT: main/step 300000
  // JUMP-NEXT: end
  for (int i = 0; IS_CASE("jump") && i < 300000; ++i) {
    protect(failing);
    step();
  }
  // FIBER:      profile
  // FIBER-NEXT: fiber 1000
  // FIBER-NEXT: fiber/step 1000
  // FIBER-NEXT: main 1
  // FIBER-NEXT: main/step 1000
  // FIBER-NEXT: end
  for (int i = 0; IS_CASE("fiber") && i < 1000; ++i) {
    startFiber(fiber);
    step();
    resume();
  }
}
