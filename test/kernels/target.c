// OpenMP's target constructs have rows, and their transfers have bytes. The device is the host.
//
// REQUIRES: offload, x86_64
// RUN: %fresh
// RUN: tickwood cc clang -O2 -fopenmp -fopenmp-targets=x86_64-pc-linux-gnu %s
// RUN: env LD_LIBRARY_PATH=%llvm-libraries OMP_TARGET_OFFLOAD=mandatory ./a.out
// RUN: %paths --that "f('copy to device')['copied_bytes'] == 8000" \
// RUN:   --that "f('copy from device')['copied_bytes'] == 8000" \
// RUN:   | grep -Ev 'write|.omp ' | FileCheck %s --match-full-lines

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/main [target at target.c:[[#@LINE+14]]] 3
// CHECK-NEXT: main/main [target enter data at target.c:[[#@LINE+11]]] 1
// CHECK-NEXT: main/main [target enter data at target.c:[[#@LINE+10]]]/copy to device 1
// CHECK-NEXT: main/main [target exit data at target.c:[[#@LINE+9]]] 1
// CHECK-NEXT: main/main [target exit data at target.c:[[#@LINE+8]]]/copy from device 1
// CHECK-NEXT: end

enum { size = 1000 };

int main(void) {
  double values[size] = {0};

#pragma omp target data map(tofrom : values)
  for (int step = 0; step < 3; ++step)
#pragma omp target teams distribute parallel for
    for (int i = 0; i < size; ++i)
      values[i] += 1;
  return values[5] != 3;
}
