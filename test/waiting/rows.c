// Each kind of OpenMP wait has a row, as has each worksharing loop that is not a region already.
// REQUIRES: llvm-19
// RUN: %check-program %s -fopenmp -gline-tables-only --env OMP_WAIT_POLICY=passive

#include "support.h"
#include <omp.h>

KEEP void body(void) { WORK(); }

KEEP void orphan(void) {
#pragma omp for schedule(dynamic) nowait
  for (int i = 0; i < 7; ++i)
    body();
}

KEEP void nested(void) {
#pragma omp parallel for num_threads(1)
  for (int i = 0; i < 3; ++i)
    body();
  body();
}

KEEP void loops(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp for
    for (int i = 0; i < 1000; ++i)
      body();
#pragma omp for nowait
    for (int i = 0; i < 2; ++i)
      nested();
    orphan();
    body();
  }
}

KEEP void locks(void) {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(2)
  {
    omp_set_nest_lock(&lock);
    omp_set_nest_lock(&lock);
    omp_test_nest_lock(&lock);
    for (int held = 0; held < 3; ++held)
      omp_unset_nest_lock(&lock);
#pragma omp critical
    body();
#pragma omp task
    body();
#pragma omp taskwait
  }
}

int main(void) {
  for (int i = 0; i < 200; ++i) {
    loops();
    locks();
  }
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/locks 200
// CHECK-NEXT: main/locks/[omp join] 400
// CHECK-NEXT: main/locks/locks [parallel at line 40] 400
// CHECK-NEXT: main/locks/locks [parallel at line 40]/[omp critical] 400
// CHECK-NEXT: main/locks/locks [parallel at line 40]/[omp lock] 800
// CHECK-NEXT: main/locks/locks [parallel at line 40]/[omp taskwait] 400
// CHECK-NEXT: main/locks/locks [parallel at line 40]/body 400
// CHECK-NEXT: main/locks/locks [parallel at line 40]/locks [task at line 49] 400
// CHECK-NEXT: main/locks/locks [parallel at line 40]/locks [task at line 49]/body 400
// CHECK-NEXT: main/loops 200
// CHECK-NEXT: main/loops/[omp join] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/[omp barrier] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/body 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 26] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 26]/body 200000
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 29] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 29]/nested 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 29]/nested/body 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 29]/nested/nested [parallel at line 17] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/loops [for at line 29]/nested/nested [parallel at line 17]/body 1200
// CHECK-NEXT: main/loops/loops [parallel at line 24]/orphan 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/orphan/orphan [for at line 11] 400
// CHECK-NEXT: main/loops/loops [parallel at line 24]/orphan/orphan [for at line 11]/body 1400
// CHECK-NEXT: end
