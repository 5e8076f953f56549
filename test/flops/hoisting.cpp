// Counting leaves loops to the optimiser, adds nothing to their trips.
// REQUIRES: x86_64
// RUN: env TICKWOOD_FLOPS=1 %emit-ir -O3 -mavx2 -ffast-math -fno-discard-value-names %s \
// RUN:   | FileCheck %s --implicit-check-not='call void @tickwood.probe'
// RUN: for no in 0 off false; do env TICKWOOD_FLOPS=$no %emit-ir -O2 %s | not grep tickwood.flops || exit; done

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

// Once it is unrolled, its flops follow from its calls and need no code.
// CHECK-LABEL: define {{.*}}unrolled
// CHECK-NOT:   tickwood.block
// CHECK:       ret double
double unrolled(const double *x) {
  double sum = 0;
  for (int i = 0; i < 4; ++i)
    sum += times(x[i], x[i]);
  return sum;
}
