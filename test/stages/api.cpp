// The optional API. TICKWOOD_DISABLE compiles it away, which is how the plain builds here are made.
// DEFINE: %{check} = %check-program %s -Wall -Werror --plain-flag=-DTICKWOOD_DISABLE --plain-flag=-I%prefix/include
// RUN: %{check} --cases nested,crossing,hot,pause,active,caught
// RUN: %{check} --cases crossing,hot --levels 2 --env TICKWOOD_TIMING=off
// RUN: %{check} --cases crossing --levels 2 --that "stage('Solve')['total'] >= 0.1 > stage('Main')['total'] >= 0.02" \
// RUN:   --that "f('finish')['min'] >= 0.02 and not any(f['estimated'] for f in functions.values())"

// RUN: cd %t.d && %run ./instrumented misuse 2>&1 | FileCheck %s --check-prefix=MISUSE
// RUN: %run ./instrumented query 2>&1 | FileCheck %s --check-prefix=QUERY && %paths now.tickwood | grep -x 'main/work 3'

#include "support.h"
#include <tickwood.h>

namespace solver {
KEEP void kernel() { WORK(); }
} // namespace solver

KEEP void work() { WORK(); }
KEEP void start(const char *stage) { tickwood_stage_push(stage); }

KEEP void finish() {
  tickwood_stage_pop();
  SLEEP(0.02);
  work();
}

KEEP void recurse(int depth) {
  const tickwood::ScopedRegion region("level");
  if (depth > 0)
    recurse(depth - 1);
}

KEEP void maybeSwitch(int step) {
  if (step == 300000)
    start("Late");
  if (step == 400000)
    tickwood_stage_pop();
}

KEEP void thrower() { throw 1; }

int main(int, char **argv) {
  // NESTED:      profile
  // NESTED-NEXT: main 1
  // NESTED-NEXT: main/Solve 1000
  // NESTED-NEXT: main/Solve/inner 1000
  // NESTED-NEXT: main/Solve/inner/work 1000
  // NESTED-NEXT: main/recurse 1
  // NESTED-NEXT: main/recurse/level 1
  // NESTED-NEXT: main/recurse/level/recurse 10
  // NESTED-NEXT: main/recurse/level/recurse/level 10
  // NESTED-NEXT: main/work 1
  // NESTED-NEXT: end
  if (IS_CASE("nested")) {
    for (int i = 0; i < 1000; ++i) {
      const tickwood::ScopedStage stage("Solve");
      const tickwood::ScopedRegion region("inner");
      work();
    }
    recurse(10);
    work();
  }

  // CROSSING:      profile
  // CROSSING-NEXT: main 1
  // CROSSING-NEXT: main/Solve 0
  // CROSSING-NEXT: main/Solve/finish 1
  // CROSSING-NEXT: main/Solve/work 1
  // CROSSING-NEXT: main/finish 0
  // CROSSING-NEXT: main/finish/work 1
  // CROSSING-NEXT: main/start 1
  // CROSSING-NEXT: main/start/Solve 1
  // CROSSING-NEXT: main/work 1
  // CROSSING-NEXT: end
  if (IS_CASE("crossing")) {
    start("Solve");
    SLEEP(0.1);
    work();
    finish();
    work();
  }

  // HOT: profile
  // HOT: main/Late/maybeSwitch 100000
  // HOT: main/Late/work 100000
  // HOT: main/maybeSwitch 400000
  // HOT: main/work 400000
  for (int step = 0; IS_CASE("hot") && step < 500000; ++step) {
    maybeSwitch(step);
    work();
  }

  // PAUSE:      profile
  // PAUSE-NEXT: main 1
  // PAUSE-NEXT: main/work 1
  // PAUSE-NEXT: end
  if (IS_CASE("pause")) {
    tickwood_pause();
    tickwood_pause();
    tickwood_resume();
    recurse(1);
    work();
    tickwood_resume();
    work();
  }

  // ACTIVE:      profile
  // ACTIVE-NEXT: main 1
  // ACTIVE-NEXT: main/solver::kernel 100000
  // ACTIVE-NEXT: main/work 200000
  // ACTIVE-NEXT: end
  for (int round = 0; IS_CASE("active") && round < 3; ++round) {
    tickwood_event_set_active("work", round != 1);
    tickwood_class_set_active("solver", round == 1);
    for (int i = 0; i < 100000; ++i) {
      work();
      solver::kernel();
    }
  }

  // CAUGHT:      profile
  // CAUGHT-NEXT: main 1
  // CAUGHT-NEXT: main/outer 1
  // CAUGHT-NEXT: main/outer/thrower 1
  // CAUGHT-NEXT: main/outer/work 1
  // CAUGHT-NEXT: end
  if (IS_CASE("caught")) {
    tickwood_region_begin("outer");
    try {
      thrower();
    } catch (int) {
      work();
    }
    tickwood_region_end("outer");
  }

  // MISUSE:      region 'none' ends, but no region is open
  // MISUSE-NEXT: tickwood_stage_pop has no matching tickwood_stage_push
  // MISUSE-NEXT: region 'a' ends, but the innermost open region is 'b'
  // MISUSE-NEXT: region 'b' began, but the program exits without its end
  // MISUSE:      Profile:
  if (IS_CASE("misuse")) {
    tickwood_region_end("none");
    tickwood_stage_pop();
    tickwood_region_begin("a");
    tickwood_region_begin("b");
    tickwood_region_end("a");
  }

  // QUERY: 3 calls, 12 flops, 0 calls
  // QUERY: Call tree
  // QUERY: Call tree
  if (IS_CASE("query")) {
    for (int i = 0; i < 3; ++i)
      work();
    tickwood_log_flops(12);
    fprintf(stderr, "%llu calls, %g flops, %llu calls\n", tickwood_event_query("work").calls,
            tickwood_event_query("main").flops, tickwood_event_query("absent").calls);
    tickwood_write_report("now.tickwood");
    tickwood_write_report(nullptr);
    work();
  }
}
