// Stage, class and hide rules, compiled in or given at run time. Stages nest, a stage's time leaves out
// those nested in it, and threads follow the stage that launched them.
// RUN: %fresh && printf 'stage Setup = setUp\nstage Solve = solve\nclass Kernels = kernel\ninclude *\nexclude absent\n' > filter
// RUN: tickwood cc --filter filter clang++ %flags -O2 -I%utils %s -o declared && tickwood cc clang++ %flags -O2 -I%utils %s -o plain
// DEFINE: %{check} = %paths --that "calls('Setup', 'kernel') == 1 and calls('Solve', 'kernel') == 200002" \
// DEFINE:   --that "calls('Main', 'kernel') == 2 and calls('Solve', 'nap') == 1" \
// DEFINE:   --that "stage('Solve')['total'] >= 0.2 > stage('Setup')['total']" --that "f('kernel')['class'] == 'Kernels'" \
// DEFINE:   --that "[rule.split('/')[-1] for rule in report['unmatched_rules']] == ['filter:5: exclude absent']"
// RUN: %run ./declared && %{check}
// RUN: env TICKWOOD_RUN_FILTER=filter %run ./plain && %{check}

// What is switched off or hidden leaves its time and callees to its caller.
// RUN: printf 'exclude class:Kernels\nexclude setUp\nhide nap\n' > narrow
// RUN: env TICKWOOD_RUN_FILTER=narrow %run ./declared && %paths --that "f('solve')['self'] >= 0.2" \
// RUN:   --that "not {'kernel', 'setUp', 'nap'} & set(functions)" | grep -x 'main/solve 1'

// RUN: echo 'stage Tiny = trivial' > late && env TICKWOOD_RUN_FILTER=late %run ./plain 2>&1 | grep 'the stage Tiny only to'

// RUN: echo 'exlude *' > bad && env TICKWOOD_RUN_FILTER=bad %run ./plain 2>&1 | FileCheck %s
// CHECK: warning: ignoring TICKWOOD_RUN_FILTER: bad:1: unknown rule 'exlude'
// CHECK: Profile:

#include "support.h"
#include <pthread.h>
#include <thread>

static void trivial() { WORK(); }
KEEP void kernel() { trivial(); }
KEEP void nap() { SLEEP(0.2); }

KEEP void *worker(void *) {
  kernel();
  return nullptr;
}

KEEP void launch() {
  std::thread(worker, nullptr).join();
  pthread_t thread;
  pthread_create(&thread, nullptr, worker, nullptr);
  pthread_join(thread, nullptr);
}

KEEP void solve() {
  for (int i = 0; i < 200000; ++i)
    kernel();
  nap();
  launch();
}

KEEP void setUp() {
  kernel();
  solve();
}

int main() {
  setUp();
  launch();
}
