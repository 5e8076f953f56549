// An inlined function's arithmetic stays between its entry and its exit, although the caller's stores
// are what gets vectorised.
// RUN: echo 'always *' > %t.filter && env TICKWOOD_FILTER=%t.filter %emit-ir -O2 %s | FileCheck %s

static inline void cubic(const double *restrict in, double *restrict out) {
  for (int i = 0; i < 4; ++i)
    out[i] = ((in[i] * 3 + in[i + 4]) * in[i] + in[i + 8]) * in[i] / 7;
}

// CHECK-LABEL: define {{.*}} @caller(
// CHECK-COUNT-2: tickwood_enter
// CHECK-COUNT-2: fdiv <2 x double>
// CHECK: tickwood_exit
// CHECK-NOT: fdiv
void caller(const double *restrict in, double *restrict out) {
  double local[4];
  cubic(in, local);
  for (int i = 0; i < 4; ++i)
    out[i] = local[i];
}
