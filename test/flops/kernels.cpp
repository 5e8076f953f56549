// Flops equal those derived by hand, whatever the optimiser does, and go to the right call path.
// RUN: %fresh && printf 'include *\nexclude unselected\nalways inlined\n' > filter
// DEFINE: %{flags} =
// DEFINE: %{check} = env TICKWOOD_FLOPS=1 tickwood cc --filter filter clang++ -std=c++20 %{flags} \
// DEFINE:   -fverify-intermediate-code -I%utils %s -o app && ./app 2>/dev/null && \
// DEFINE:   %python %utils/counters.py | FileCheck %s --match-full-lines
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// REDEFINE: %{flags} = -O2
// RUN: %{check}
// REDEFINE: %{flags} = -O3 -march=native -ffast-math
// RUN: %{check}
// REDEFINE: %{flags} = -O1 -ffp-model=strict -Wno-unsupported-floating-point-opt
// RUN: %{check}

#include "support.h"

#include <cmath>
#include <complex>
#include <thread>

static volatile int size = 1001;
static volatile double result;
static double x[1001], y[1001], a[30][30], b[30][30], c[30][30];

KEEP double dot(int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += x[i] * y[i];
  return sum;
}

KEEP void multiply(int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      for (int k = 0; k < n; ++k)
        c[i][j] += a[i][k] * b[k][j];
}

KEEP void triangle(int n) {
  for (int i = 0; i < n; ++i)
    for (int j = 0; j <= i; ++j)
      c[i][j] /= 3;
}

KEEP void conditional(int n) {
  for (int i = 0; i < n; ++i)
    if (x[i] > 900)
      y[i] = y[i] * 2 + 1;
}

KEEP double stopsEarly(int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i) {
    sum += x[i];
    if (x[i] == 10)
      break;
    sum *= 0.5;
  }
  return sum;
}

KEEP double repeated(double p, double q) { return p * q / (p * q); }
KEEP double library(double p) { return std::sqrt(p) + std::fma(p, p, p) - std::fabs(-std::exp(p)); }
KEEP double complex(std::complex<double> p, std::complex<double> q) { return (p * q / q).real(); }

using Four = float __attribute__((vector_size(16)));
KEEP Four lanes(Four p) { return p * p + p; }

KEEP double unselected(double p) { return p * 3; }
static inline __attribute__((always_inline)) double inlined(double p) { return p * p - p; }

KEEP double nested(int n) {
  double sum = 0;
  for (int i = 0; i < n; ++i)
    sum += inlined(unselected(x[i]) / 7);
  return sum;
}

KEEP void throws(int n) {
  for (int i = 0;; ++i) {
    y[i] += 1;
    if (i == n)
      throw i;
  }
}

KEEP void exits(int n) {
  for (int i = 0; i < n; ++i)
    result = result + 1;
  exit(0);
}

int main() {
  const int n = size;
  for (int i = 0; i < n; ++i)
    x[i] = i;
  result = dot(n);
  result = dot(n - 1001);
  multiply(n - 971);
  triangle(n - 971);
  conditional(n);
  result = stopsEarly(n);
  result = repeated(n, result);
  result = library(x[2]);
  result = complex({x[1], x[2]}, {x[3], x[4]});
  result = lanes(Four{(float)n})[0];
  result = nested(n);
  try {
    throws(n - 992);
  } catch (int) {
  }
  // No selected function is open on this thread.
  std::thread(unselected, 1.0).join();
  exits(n);
}

// CHECK:      main 1
// CHECK-NEXT: main/complex 1 flops=17
// CHECK-NEXT: main/conditional 1 flops=200
// CHECK-NEXT: main/dot 2 flops=2002
// CHECK-NEXT: main/exits 1 flops=1001
// CHECK-NEXT: main/lanes 1 flops=8
// CHECK-NEXT: main/library 1 flops=5
// CHECK-NEXT: main/multiply 1 flops=54000
// CHECK-NEXT: main/nested 1 flops=3003
// CHECK-NEXT: main/nested/inlined 1001 flops=2002
// CHECK-NEXT: main/repeated 1 flops=3
// CHECK-NEXT: main/stopsEarly 1 flops=21
// CHECK-NEXT: main/throws 1 flops=10
// CHECK-NEXT: main/triangle 1 flops=465
