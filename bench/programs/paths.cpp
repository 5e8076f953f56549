// Walks distinct call paths, ten ways from each function and without recursion. Prints the bytes
// that the process grew by, and when main returned.
// usage: paths COUNT

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <unistd.h>
#include <utility>

namespace {

constexpr int levels = 6;
using Branches = std::make_integer_sequence<int, 10>;

long pathsLeft;

template <int Level, int Branch> void visit();

template <int Level, int... Branch>
[[gnu::always_inline]] inline void visitEach(std::integer_sequence<int, Branch...>) {
  ((pathsLeft > 0 ? visit<Level, Branch>() : void()), ...);
}

template <int Level, int Branch> [[gnu::noinline]] void visit() {
  --pathsLeft;
  if constexpr (Level < levels)
    visitEach<Level + 1>(Branches());
}

long residentBytes() {
  long mappedPages = 0;
  long residentPages = 0;
  std::ifstream("/proc/self/statm") >> mappedPages >> residentPages;
  return residentPages * sysconf(_SC_PAGESIZE);
}

} // namespace

int main(int /*argc*/, char **argv) {
  pathsLeft = std::atol(argv[1]);
  residentBytes(); // The first reading pages in its own code.
  const long before = residentBytes();
  visitEach<1>(Branches());
  const long growth = residentBytes() - before;
  const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
  std::printf("growth %ld\nreturned %f\n", growth, now.count());
}
