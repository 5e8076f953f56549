// Recursion of any depth takes a few paths, keeps true callers, and counts once in total time.
// RUN: %check-program %s --that "f('pong')['total'] >= 0.02" --that "f('deep')['calls'] == 100001"
// RUN: %check-program %s --env TICKWOOD_TIMING=exact --that "f('deep')['timed_calls'] == 100001"

#include "support.h"

KEEP void nap(void) { SLEEP(0.02); }

KEEP void deep(int depth) {
  if (depth > 0)
    deep(depth - 1);
  WORK();
}

void pong(int depth);

KEEP void ping(int depth) {
  if (depth > 0)
    pong(depth - 1);
  else
    nap();
  WORK();
}

KEEP void pong(int depth) {
  ping(depth - 1);
  WORK();
}

int main(void) {
  deep(100000);
  ping(1000);
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/deep 1
// CHECK-NEXT: main/deep/deep 100000
// CHECK-NEXT: main/ping 1
// CHECK-NEXT: main/ping/pong 1
// CHECK-NEXT: main/ping/pong/ping 500
// CHECK-NEXT: main/ping/pong/ping/nap 1
// CHECK-NEXT: main/ping/pong/ping/pong 499
// CHECK-NEXT: end
