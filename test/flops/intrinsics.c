// An x86 intrinsic counts the lanes that it computes. The weight ends the last term of a layout.
// REQUIRES: x86_64
// RUN: env TICKWOOD_FLOPS=1 %emit-ir -O2 -mavx512f -mfma %s | FileCheck %s

#include <immintrin.h>

#define COUNT(name, type, expression)                                                              \
  type name(type a, type b, type c) { return expression; }

// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 4]
COUNT(add, __m256d, _mm256_add_pd(a, b))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 16]
COUNT(fused, __m256, _mm256_fnmadd_ps(a, b, c))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 3]
COUNT(scalar, __m128, _mm_fmadd_ss(a, b, _mm_rcp_ss(c)))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 8]
COUNT(alternating, __m128d, _mm_fmaddsub_pd(a, _mm_hadd_pd(a, b), _mm_addsub_pd(b, c)))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 8]
COUNT(rounded, __m512d, _mm512_mul_round_pd(a, b, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 7]
COUNT(reduced, __m512d, _mm512_set1_pd(_mm512_reduce_add_pd(a)))
// CHECK: @tickwood.layout{{.*}} i32 -1, i32 0, i32 1, i32 6]
COUNT(dot, __m128, _mm_dp_ps(a, b, 0x71))
// CHECK-NOT: @tickwood.layout{{.*}} =
// CHECK-LABEL: @none(
// CHECK-NOT: @tickwood_thread
// CHECK: ret
COUNT(none, __m128d, _mm_max_pd(a, _mm_unpacklo_pd(b, c)))
