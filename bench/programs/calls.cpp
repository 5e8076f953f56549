// Prints the processor time of one hot call, with that of any threads that a profiler adds.
// usage: calls CALLEES

#include "callees.h"

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <initializer_list>

int main(int /*argc*/, char **argv) {
  constexpr long batchCalls = 320'000;
  constexpr double warmUpSeconds = 0.05;
  constexpr double measuredSeconds = 0.1;
  const int callees = std::atoi(argv[1]);

  long calls = 0;
  double secondsPerCall = 0;
  // One loop serves both phases, so that the warm-up warms the very call paths that are measured.
  for (const double seconds : {warmUpSeconds, measuredSeconds}) {
    const std::clock_t start = std::clock();
    double elapsed = 0;
    long batches = 0;
    for (; elapsed < seconds; ++batches) {
      callInTurn(callees, batchCalls / callees);
      elapsed = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    }
    calls += batches * batchCalls;
    secondsPerCall = elapsed / static_cast<double>(batches * batchCalls);
  }
  std::printf("nanoseconds %f\ncalls %ld\n", secondsPerCall * 1e9, calls);
}
