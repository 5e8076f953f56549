// An OpenMP region and a lambda keep their rows in a diff when lines and lambdas are added above.

// RUN: %fresh
// RUN: tickwood cc clang++ -O2 -fopenmp %s -o a && tickwood cc clang++ -O2 -fopenmp -DEDITED %s -o b
// RUN: env OMP_NUM_THREADS=1 TICKWOOD_OUTPUT=b.tickwood ./b
// Without timing in one run, calls are compared, and those are the same under any load.
// RUN: env OMP_NUM_THREADS=1 TICKWOOD_TIMING=off TICKWOOD_OUTPUT=off.tickwood ./a
// RUN: tickwood diff off.tickwood b.tickwood --by function | FileCheck %s
// CHECK:      calls A calls B function
// CHECK-DAG:  0 1 run<step::{lambda1}>
// CHECK-DAG:  0 1 step::{lambda1}
// CHECK-NOT:  {{.}}

#include <unistd.h>

template <class F> [[gnu::noinline]] void run(F f) { f(); }

[[gnu::noinline]] void step() {
#ifdef EDITED
  run([]() __attribute__((noinline)) { usleep(10); });
#line 100
#endif
  for (int round = 0; round < 3; ++round)
    run([]() __attribute__((noinline)) { usleep(1000); });
#pragma omp parallel
  usleep(1000);
}

int main() { step(); }
