// Kernels on two streams, copies and a graph. Prints what events measure of the long kernel.

#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <vector>

constexpr int size = 1 << 22;

__global__ void relax(float *x, int rounds) {
  float &value = x[blockIdx.x * blockDim.x + threadIdx.x];
  for (int round = 0; round < rounds; ++round)
    value = sinf(value) + 1;
}

template <class Number> __global__ void scale(Number *x) { x[threadIdx.x] *= 2; }

[[gnu::noinline]] float solve(float *x) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  cudaEventRecord(start);
  for (int step = 0; step < 4; ++step)
    relax<<<size / 256, 256>>>(x, 20000);
  cudaEventRecord(end);
  cudaEventSynchronize(end);
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, end);
  return milliseconds;
}

[[gnu::noinline]] void replay(float *x, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  scale<<<1, 32, 0, stream>>>(x);
  scale<<<1, 32, 0, stream>>>(x);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph);
  for (int step = 0; step < 3; ++step)
    cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
}

int main() {
  std::vector<float> host(size);
  float *x = nullptr;
  cudaStream_t stream;
  cudaMalloc(&x, size * sizeof *x);
  cudaStreamCreate(&stream);
  cudaMemcpy(x, host.data(), size * sizeof *x, cudaMemcpyHostToDevice);
  nvtxRangePushA("warm up");
  relax<<<1, 32>>>(x, 1);
  nvtxRangePop();
  std::printf("%f\n", solve(x) / 1000);
  replay(x, stream);
  cudaMemcpy(host.data(), x, size * sizeof *x, cudaMemcpyDeviceToHost);
}
