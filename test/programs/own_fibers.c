// A library with its own way to switch stacks is followed if it is a well-known one, or if a filter
// names the switch. Otherwise the summary says what to do.
// RUN: %fresh && echo 'yields handOver' > filter
// DEFINE: %{check} = FileCheck %s --implicit-check-not=switches --implicit-check-not='Matched no'
// RUN: tickwood cc --filter filter clang -O2 -I%utils %s -o named && (./named && %paths) 2>&1 | %{check}
// RUN: tickwood cc clang -O2 -I%utils %s -o unknown && ./unknown 2>&1 | grep 'switches between fibers'

// The switch may be in a library that Tickwood did not compile.
// RUN: clang -O2 -I%utils %s -DLIBRARY_ONLY -shared -fPIC -o switch.so
// RUN: tickwood cc --filter filter clang -O2 -I%utils %s -DPROGRAM_ONLY ./switch.so -o apart
// RUN: (./apart && %paths) 2>&1 | %{check}
// RUN: for name in _mco_switch acosw switch_fcontext ABT_thread_yield; do \
// RUN:   clang -O2 -I%utils %s -DLIBRARY_ONLY -DhandOver=$name -c -o switch.o && \
// RUN:   tickwood cc clang -O2 -I%utils %s -DPROGRAM_ONLY -DhandOver=$name switch.o -o known && \
// RUN:   (./known && %paths) 2>&1 | %{check} || exit; done

// RUN: echo 'yields file:*.c' > bad && not tickwood cc --filter bad clang -c -I%utils %s 2>&1 | grep 'takes the name'

// CHECK:      {{^}}profile
// CHECK-NEXT: first 1
// CHECK-NEXT: first/step 1000
// CHECK-NEXT: main 1
// CHECK-NEXT: main/step 1000
// CHECK-NEXT: second 1
// CHECK-NEXT: second/step 1000
// CHECK-NEXT: end

#include "support.h"
#include <ucontext.h>

void handOver(ucontext_t *from, ucontext_t *to);

#ifndef PROGRAM_ONLY
KEEP void handOver(ucontext_t *from, ucontext_t *to) {
  volatile int isBack = 0;
  getcontext(from);
  if (!isBack++)
    setcontext(to);
}
#endif

#ifndef LIBRARY_ONLY
static ucontext_t scheduler, fibers[2];
static char stacks[2][65536];

KEEP void step(void) { WORK(); }

KEEP void first(void) {
  for (;; handOver(&fibers[0], &fibers[1]))
    step();
}

KEEP void second(void) {
  for (;; handOver(&fibers[1], &scheduler))
    step();
}

int main(void) {
  for (int index = 0; index < 2; ++index) {
    getcontext(&fibers[index]);
    fibers[index].uc_stack = (stack_t){.ss_sp = stacks[index], .ss_size = sizeof stacks[index]};
    makecontext(&fibers[index], index == 0 ? first : second, 0);
  }
  for (int round = 0; round < 1000; ++round) {
    handOver(&scheduler, &fibers[0]);
    step();
  }
}
#endif
