// Counting leaves loops to the optimiser, adds nothing to their trips, and keeps helpers trivial.
// REQUIRES: x86_64
// RUN: env TICKWOOD_FLOPS=1 %emit-ir -O3 -mavx2 -ffast-math -fno-discard-value-names %s \
// RUN:   | FileCheck %s --implicit-check-not='@tickwood.flops'
// RUN: env TICKWOOD_FLOPS=0 %emit-ir -O2 -fno-discard-value-names %s | not grep tickwood.flops

static double times(double a, double b) { return a * b; }

// CHECK-LABEL: define {{.*}}dot
// CHECK:       vector.body:
// CHECK-NOT:   {{tickwood|x i64>}}
// CHECK:       fmul fast <4 x double>
// CHECK-NOT:   {{tickwood|x i64>}}
// CHECK:       br i1
double dot(const double *x, const double *y, int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += times(x[i], y[i]);
  return sum;
}

// CHECK-LABEL: define {{.*}}clamp
// CHECK:       vector.body:
// CHECK:       fmul fast <4 x double>
void clamp(double *x, int n) {
  for (int i = 0; i < n; ++i)
    x[i] = x[i] > 0 ? times(x[i], x[i]) : 0;
}

// Once unrolled it is trivial, so one constant is all that is left of the hooks.
// CHECK-LABEL: define {{.*}}unrolled
// CHECK-NOT:   {{phi|tickwood_enter}}
// CHECK:       add i64 %{{.*}}, 8{{$}}
// CHECK-NOT:   {{phi|tickwood_exit}}
// CHECK:       ret double
double unrolled(const double *x) {
  double sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += times(x[i], x[i]);
  return sum;
}
