// Kernels and lambdas keep their rows in a diff when one is added above them and another removed,
// although all are called equally often, and each takes over its neighbour's line and number.

// RUN: %fresh
// RUN: tickwood cc clang++ -O2 %s -o a && tickwood cc clang++ -O2 -DEDITED %s -o b
// RUN: env TICKWOOD_TIMING=off TICKWOOD_OUTPUT=a.tickwood ./a && env TICKWOOD_OUTPUT=b.tickwood ./b
// RUN: tickwood diff a.tickwood b.tickwood --by function | FileCheck %s
// CHECK:      calls A calls B function
// CHECK-DAG:  0 1 kernels [each at moved_kernels.cpp:101]
// CHECK-DAG:  1 0 kernels [each at moved_kernels.cpp:103] [in A]
// CHECK-DAG:  0 1 once<callbacks::{lambda1}>
// CHECK-DAG:  0 1 callbacks::{lambda1}
// CHECK-DAG:  1 0 once{{.*}} [in A]
// CHECK-DAG:  1 0 callbacks::{lambda3} [in A]
// CHECK-NOT:  {{.}}

#define OUT_OF_LINE __attribute__((noinline))

double values[1000];
volatile int count = 1000;

template <class F> OUT_OF_LINE void each(F f) {
  for (int i = 0; i < count; ++i)
    f(i);
}
template <class F> OUT_OF_LINE void once(F f) { f(); }

OUT_OF_LINE void kernels() {
#ifdef EDITED
#line 101
  each([](int i) { values[i] *= 7; }); // Only its constant tells it from the third.
  each([](int i) { values[i] += 1; });
  each([](int i) { values[i] *= 3; });
#else
#line 101
  each([](int i) { values[i] += 1; });
  each([](int i) { values[i] *= 3; });
  each([](int i) { values[i] /= 5; });
#endif
}

OUT_OF_LINE void callbacks() {
#ifdef EDITED
  once([]() OUT_OF_LINE { count = 7; });
#endif
  once([]() OUT_OF_LINE { count = count + 1; });
  once([]() OUT_OF_LINE { count = count * 3; });
#ifndef EDITED
  once([]() OUT_OF_LINE { count = count / 5; });
#endif
}

int main() {
  kernels();
  callbacks();
}
