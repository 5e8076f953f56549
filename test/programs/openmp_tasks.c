// An untied task counts once however often it is resumed, and a cancelled one misplaces nothing.
// REQUIRES: llvm-19 || conda
// RUN: %check-program %s -fopenmp --env OMP_CANCELLATION=true --env OMP_WAIT_POLICY=passive \
// RUN:   --that "f('after')['calls'] == 9 and [root['name'] for root in report['tree']] == ['main']"

#include "support.h"

KEEP void leaf(void) { SLEEP(0.002); }
KEEP void after(void) { WORK(); }

KEEP void untied(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
  for (int i = 0; i < 8; ++i) {
#pragma omp task untied
    {
#pragma omp task
      leaf();
#pragma omp taskwait
      after();
    }
  }
}

KEEP void cancelled(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp taskgroup
    {
#pragma omp task
      {
#pragma omp cancel taskgroup
      }
      SLEEP(0.02);
      for (int i = 0; i < 100; ++i) {
#pragma omp task
        WORK();
      }
    }
    after();
  }
}

int main(void) {
  untied();
  cancelled();
}

// CHECK: profile
// CHECK: main/cancelled/cancelled [parallel at line 26]/after 1
// CHECK: main/untied/untied [parallel at line 12]/untied [task at line 15] 8
// CHECK: main/untied/untied [parallel at line 12]/untied [task at line 15]/after 8
// CHECK-NOT: {{.*}}line 15]/untied [task at line 15]{{.*}}
