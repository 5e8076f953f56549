// Prints the processor time of one use of a feature.
// usage: features region|stage|crossing|allocation|object|excluded|parallel|thread|query|fiber

#include "tickwood.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <map>
#include <string_view>
#include <thread>

#include <ucontext.h>

namespace {

[[gnu::noinline]] void excluded() { asm volatile(""); }
[[gnu::noinline]] void enterStage() { tickwood_stage_push("Solve"); }
[[gnu::noinline]] void leaveStage() { tickwood_stage_pop(); }

struct Counted {
  Counted() { asm volatile(""); }
  ~Counted() { asm volatile(""); }
};

void region() { const tickwood::ScopedRegion scope("step"); }
void stage() { const tickwood::ScopedStage scope("Solve"); }
void query() { tickwood_event_query("main"); }
void object() { const Counted counted; }
void thread() { std::thread(excluded).join(); }

void crossing() {
  enterStage();
  leaveStage();
}

void allocation() {
  void *volatile block = std::malloc(64);
  std::free(block);
}

void fiber() {
  static ucontext_t caller;
  static ucontext_t own;
  static std::array<char, 1 << 16> stack;
  if (own.uc_stack.ss_sp == nullptr) {
    getcontext(&own);
    own.uc_stack = {.ss_sp = stack.data(), .ss_size = stack.size()};
    makecontext(
        &own,
        [] {
          while (swapcontext(&own, &caller) == 0) {
          }
        },
        0);
  }
  swapcontext(&caller, &own);
}

void parallel() {
#pragma omp parallel num_threads(2)
  excluded();
}

} // namespace

int main(int /*argc*/, char **argv) {
  const std::map<std::string_view, void (*)()> features{
      {"region", region},     {"stage", stage},
      {"crossing", crossing}, {"allocation", allocation},
      {"object", object},     {"excluded", excluded},
      {"parallel", parallel}, {"thread", thread},
      {"query", query},       {"fiber", fiber}};
  void (*use)() = features.at(argv[1]);

  constexpr long batch = 1000;
  constexpr std::clock_t duration = CLOCKS_PER_SEC / 5;
  const std::clock_t start = std::clock();
  long uses = 0;
  for (; std::clock() - start < duration; uses += batch)
    for (long count = 0; count < batch; ++count)
      use();
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::printf("nanoseconds %f\n", seconds * 1e9 / static_cast<double>(uses));
}
