// Parallel regions and tasks appear, with readable names, below the function that opened them.
// REQUIRES: llvm-19 || conda
// RUN: %check-program %s -fopenmp --env OMP_WAIT_POLICY=passive --that "report['threads'] == 3"
// RUN: %check-program %s -fopenmp --env OMP_WAIT_POLICY=passive -g --levels 2

#include "support.h"

KEEP void body(void) { WORK(); }

KEEP void loop(void) {
#pragma omp parallel for num_threads(3)
  for (int i = 0; i < 30000; ++i)
    body();
}

KEEP void spawn(void) {
  for (int i = 0; i < 100; ++i) {
#pragma omp task
    body();
  }
}

KEEP void tasks(void) {
#pragma omp parallel num_threads(3)
#pragma omp single
  spawn();
}

KEEP void other(void) { loop(); }

int main(void) {
  for (int i = 0; i < 10; ++i)
    loop();
  other();
  tasks();
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/loop 10
// CHECK-NEXT: main/loop/[omp join] 30
// CHECK-NEXT: main/loop/loop [parallel at line 11] 30
// CHECK-NEXT: main/loop/loop [parallel at line 11]/body 300000
// CHECK-NEXT: main/other 1
// CHECK-NEXT: main/other/loop 1
// CHECK-NEXT: main/other/loop/[omp join] 3
// CHECK-NEXT: main/other/loop/loop [parallel at line 11] 3
// CHECK-NEXT: main/other/loop/loop [parallel at line 11]/body 30000
// CHECK-NEXT: main/tasks 1
// CHECK-NEXT: main/tasks/[omp join] 3
// CHECK-NEXT: main/tasks/tasks [parallel at line 24] 3
// CHECK-NEXT: main/tasks/tasks [parallel at line 24]/[omp barrier] 3
// CHECK-NEXT: main/tasks/tasks [parallel at line 24]/spawn 1
// CHECK-NEXT: main/tasks/tasks [parallel at line 24]/spawn/spawn [task at line 18] 100
// CHECK-NEXT: main/tasks/tasks [parallel at line 24]/spawn/spawn [task at line 18]/body 100
// CHECK-NEXT: end
