// The sampler finds the one slow call among millions, and a function that turns slow is timed again.
// RUN: %check-program %s --levels 2 --that "f('rarelySlow')['total'] >= 0.15" \
// RUN:   --that "f('rarelySlow')['timed_calls'] < 100000" \
// RUN:   --that "f('turnsSlow')['total'] >= 0.15 and f('turnsSlow')['max'] >= 0.002"

#include "support.h"

KEEP void rarelySlow(long call) {
  WORK();
  if (call == 1500000)
    SLEEP(0.2);
}

KEEP void turnsSlow(long call) {
  WORK();
  if (call >= 1000000)
    SLEEP(0.002);
}

int main(void) {
  for (long call = 0; call < 3000000; ++call)
    rarelySlow(call);
  for (long call = 0; call < 1000100; ++call)
    turnsSlow(call);
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/rarelySlow 3000000
// CHECK-NEXT: main/turnsSlow 1000100
// CHECK-NEXT: end
