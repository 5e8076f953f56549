// Trivial functions get no probes, so loops over them still vectorise.
// RUN: %emit-ir -O2 %s | FileCheck %s

struct Vector {
  double *values;
  double &operator[](long index) { return values[index]; }
};

// CHECK: @tickwood.folded.
// CHECK-LABEL: define {{.*}}scale
// CHECK:     tickwood_enter
// CHECK-NOT: tickwood_enter
// CHECK:     fmul <2 x double>
// CHECK-NOT: call {{.*}}@tickwood_enter
void scale(Vector vector, long size) {
  for (long index = 0; index < size; ++index)
    vector[index] *= 3;
}
