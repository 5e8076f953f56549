// The inliner and the vectoriser decide as they do in the plain build, and warn of nothing new.
// DEFINE: %{flags} = -fopenmp-simd -gline-tables-only -Werror -Rpass='inline|loop-vectorize|loop-unroll' -c %s -o /dev/null
// RUN: for level in -O2 -O3; do clang++ $level %{flags} 2>&1 | grep remark: | sed 's|at callsite.*||' > %t.plain && \
// RUN:   clang++ $level %{flags} -fpass-plugin=%plugin 2>&1 | grep remark: | sed 's|at callsite.*||' | diff %t.plain - || exit; done
// RUN: test $(grep -c 'vectorized loop' %t.plain) -ge 3

// A pure function is still called once, before the loop.
// RUN: %emit-ir -O2 %s | FileCheck %s

#include <algorithm>
#include <vector>

template <typename Body> inline void forEachCell(int count, const Body &body) {
#pragma omp simd
  for (int cell = 0; cell < count; ++cell)
    body(cell);
}

#define RING(k) (0.5f / k * (u[i + k] + u[i - k] + u[i + k * y] + u[i - k * y] + u[i + k * z] + u[i - k * z]))

void wave(int count, long y, long z, const float *__restrict u, float *__restrict w) {
  forEachCell(count, [=](int i) { w[i] = 2 * u[i] - w[i] + RING(1) + RING(2) + RING(3) + RING(4) + RING(5); });
}

inline double dot3(const double *a, const double *b) {
  double sum = 0;
  for (int i = 0; i < 3; ++i)
    sum += a[i] * b[i];
  return sum;
}

void project(double *__restrict out, const double *points, const double *axis, int count) {
  for (int i = 0; i < count; ++i)
    out[i] = dot3(points + i, axis);
}

void scale(std::vector<float> &values) {
  std::transform(values.begin(), values.end(), values.begin(), [](float value) { return value * 3; });
}

[[gnu::noinline]] int sumOf(const int *values, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum += values[i];
  return sum;
}

// CHECK-LABEL: define {{.*}}repeat
// CHECK:     call {{.*}}sumOf
// CHECK-NOT: call {{.*}}sumOf
// CHECK:     ret i32
int repeat(const int *values, int count) { return sumOf(values, count) * sumOf(values, count); }
