// Device code is left alone, and so is a naked function.
// RUN: %emit-ir -O2 --target=nvptx64-nvidia-cuda -nogpulib %s | FileCheck %s --check-prefix=DEVICE --implicit-check-not=tickwood_
// RUN: %emit-ir -O2 --target=x86_64-linux-gnu %s | FileCheck %s

#ifdef __x86_64__
// CHECK-LABEL: define {{.*}} @naked(
// CHECK-NEXT: call void asm sideeffect "ret"
// CHECK-NEXT: unreachable
__attribute__((naked)) void naked(void) { __asm__("ret"); }
#endif

// DEVICE: define {{.*}} @kernel(
// CHECK-LABEL: define {{.*}} @kernel(
// CHECK: tickwood_enter
__attribute__((noinline)) void kernel(float *values) { values[0] *= 2; }
