// Vector registers, long doubles and floating-point flags survive every kind of hook.
// REQUIRES: avx2
// RUN: %check-program %s -mavx2 -DBYTES=32 -lm
// RUN: %check-program %s -mavx2 -DBYTES=32 -lm --levels 2 --env TICKWOOD_CLOCK=monotonic
// RUN: %if avx512f %{ %check-program %s -mavx512f -DBYTES=64 -lm %}

#include "support.h"
#include <fenv.h>

typedef double Vector __attribute__((vector_size(BYTES)));

KEEP Vector withAFairlyLongNameThatTheRuntimeMustCopy(Vector a, Vector b, Vector c) { return a * b + c; }
KEEP long double extended(long double value) { return value + 1; }

int main(int argc, char **argv) {
  Vector one, total = {};
  for (int lane = 0; lane < BYTES / 8; ++lane)
    one[lane] = lane + argc;
  long double count = 0;
  feclearexcept(FE_ALL_EXCEPT);
  for (int i = 0; i < 100000; ++i) {
    total = withAFairlyLongNameThatTheRuntimeMustCopy(one, one, total);
    count = extended(count);
  }
  printf("%d %Lg %g %g\n", fetestexcept(FE_ALL_EXCEPT), count, total[0], total[BYTES / 8 - 1]);
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/extended 100000
// CHECK-NEXT: main/withAFairlyLongNameThatTheRuntimeMustCopy 100000
// CHECK-NEXT: end
