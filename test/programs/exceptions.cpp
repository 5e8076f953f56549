// Frames close on unwinding: past a catch that does not match, on a rethrow, through code that has no
// cleanups, as C has none, and when the catcher was never compiled with Tickwood. Both timed and counted-only.
// RUN: clang++ %flags -O2 -DOUTSIDE -I%utils -c %s -o %t.outside.o
// RUN: %check-program %s %t.outside.o %S/Inputs/no_cleanups.cpp

#include "support.h"

void catchOutside(void (*first)(), void (*second)());
extern "C" void noCleanups(void (*callback)());

#ifdef OUTSIDE
void catchOutside(void (*first)(), void (*second)()) {
  try {
    first();
  } catch (int) {
    second();
  }
}
#else

KEEP void after() { WORK(); }
KEEP void thrower() { throw 1; }

struct Guard {
  KEEP ~Guard() { WORK(); }
};

static inline void inlined() { thrower(); }

KEEP void wrongCatch() {
  try {
    inlined();
  } catch (double) {
  }
}

KEEP void rethrower() {
  Guard guard;
  try {
    wrongCatch();
  } catch (...) {
    after();
    throw;
  }
}

int main() {
  for (int i = 0; i < 10000; ++i) {
    try {
      rethrower();
    } catch (int) {
      after();
    }
    catchOutside(wrongCatch, after);
    try {
      noCleanups(thrower);
    } catch (int) {
      after();
    }
  }
}
#endif

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/after 30000
// CHECK-NEXT: main/noCleanups 10000
// CHECK-NEXT: main/noCleanups/thrower 10000
// CHECK-NEXT: main/rethrower 10000
// CHECK-NEXT: main/rethrower/Guard::~Guard 10000
// CHECK-NEXT: main/rethrower/after 10000
// CHECK-NEXT: main/rethrower/wrongCatch 10000
// CHECK-NEXT: main/rethrower/wrongCatch/inlined 10000
// CHECK-NEXT: main/rethrower/wrongCatch/inlined/thrower 10000
// CHECK-NEXT: main/wrongCatch 10000
// CHECK-NEXT: main/wrongCatch/inlined 10000
// CHECK-NEXT: main/wrongCatch/inlined/thrower 10000
// CHECK-NEXT: end
