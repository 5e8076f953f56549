// CUDA's calls that wait have rows, however its runtime is linked. CUPTI is loaded only before a
// call that starts CUDA, since a program may fork until then.
//
// RUN: %fresh
// RUN: echo 'void cudaRuntimeGetVersion() {} void cudaSetDevice() {} void cudaStreamSynchronize_ptsz() {}' > cuda.c
// RUN: clang -c cuda.c && tickwood cc clang -O2 %s cuda.o
// RUN: ./a.out && %paths --that "f('cudaStreamSynchronize')['kind'] == 'cuda'" | FileCheck %s --match-full-lines
// RUN: %emit-ir %s | FileCheck %s --check-prefix=IR

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/cudaStreamSynchronize 3
// CHECK-NEXT: end

// IR-NOT:  call void @tickwood_uses_cuda
// IR:      call void @cudaRuntimeGetVersion
// IR:      call void @tickwood_uses_cuda
// IR:      call void @cudaSetDevice

void cudaRuntimeGetVersion(void);
void cudaSetDevice(void);
void cudaStreamSynchronize_ptsz(void);

int main(void) {
  cudaRuntimeGetVersion();
  cudaSetDevice();
  for (int step = 0; step < 3; ++step)
    cudaStreamSynchronize_ptsz();
}
