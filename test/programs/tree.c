// Counts and nesting, at every optimisation level, in every timing mode and on either clock.
// RUN: %check-program %s --levels 0,1,2,3,s,z --that "f('nap')['min'] >= 0.01" \
// RUN:   --that "f('nap')['self'] >= 0.03 and not f('nap')['estimated']" \
// RUN:   --that "f('hot')['estimated'] and f('hot')['error'] > 0"
// RUN: %check-program %s --levels 2 --env TICKWOOD_TIMING=exact \
// RUN:   --that "f('hot')['timed_calls'] == 1000003 and not f('hot')['estimated']"
// RUN: %check-program %s --levels 2 --env TICKWOOD_TIMING=off --that "f('main')['total'] == 0"
// RUN: %check-program %s --levels 2 --env TICKWOOD_CLOCK=monotonic \
// RUN:   --that "report['clock'] == 'monotonic' and f('nap')['min'] >= 0.01"

#include "support.h"

KEEP void hot(void) { WORK(); }

KEEP void nap(void) {
  hot();
  SLEEP(0.01);
}

static inline void inlinedLoop(long count) {
  for (long i = 0; i < count; ++i)
    hot();
}

int main(int argc, char **argv) {
  for (int i = 0; i < 3; ++i)
    nap();
  for (int i = 0; i < 1000; ++i)
    inlinedLoop(500 * argc);
  printf("%ld\n", sink);
  return 7;
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/inlinedLoop 1000
// CHECK-NEXT: main/inlinedLoop/hot 1000000
// CHECK-NEXT: main/nap 3
// CHECK-NEXT: main/nap/hot 3
// CHECK-NEXT: end
