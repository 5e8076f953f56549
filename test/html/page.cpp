// Makes the pages that page_test.py opens in Chromium and Firefox.

// RUN: %fresh
// RUN: printf 'stage Solve </script><!--<b>x = solve\n' > app.filter
// RUN: tickwood cc --filter app.filter --flops clang++ -O1 -gline-tables-only %s -o app
// RUN: env TICKWOOD_OUTPUT=a.tickwood ./app 1 '</script><!--<script><img src=x onerror=alert(1)>'
// RUN: env TICKWOOD_OUTPUT=b.tickwood ./app 10
// RUN: env TICKWOOD_OUTPUT=off.tickwood TICKWOOD_TIMING=off ./app 0
// RUN: env TICKWOOD_OUTPUT=deep.tickwood DEEP=2000 ./app 0
// RUN: for run in a off deep; do tickwood report $run.tickwood --format html -o $run.html; done
// RUN: tickwood report a.tickwood --format json -o a.json
// RUN: tickwood diff a.tickwood b.tickwood --format html -o diff.html
// RUN: tickwood diff a.tickwood off.tickwood --format html -o diff-off.html

// RUN: %mpicc -O1 %S/Inputs/ring.c -o ring && env TICKWOOD_OUTPUT=ring.tickwood %mpiexec -n 3 ./ring
// RUN: tickwood report ring.tickwood --format html -o ring.html
// RUN: tickwood report ring.tickwood --format html --depth 1 -o cut.html

// More ranks than the heat map has columns.
// RUN: seq 0 299 | xargs -P 4 -I{} env PMI_RANK={} PMI_SIZE=300 TICKWOOD_SUMMARY=none \
// RUN:   TICKWOOD_OUTPUT=part.tickwood ./app
// RUN: sh -c 'tickwood merge part*.tickwood -o many.tickwood'
// RUN: tickwood report many.tickwood --format html -o many.html

// RUN: env TICKWOOD_OUTPUT=ring12.tickwood %mpiexec -n 12 ./ring
// RUN: tickwood report ring12.tickwood --format html -o ring12.html
// RUN: tickwood scale ring.tickwood ring12.tickwood --format html -o scale.html

// RUN: env BROWSER=chromium %selenium-python %S/page_test.py
// RUN: env BROWSER=firefox %selenium-python %S/page_test.py

#include <cstdlib>
#include <cstring>
#include <unistd.h>

#define KEPT [[gnu::noinline]]

static volatile int sink;

struct Key {};
KEPT bool operator<(Key, Key) { return sink > 0; }

KEPT void pause(int microseconds) { usleep(microseconds); }
KEPT void assemble() { usleep(20'000); pause(100); }
KEPT void smooth(int times) { usleep(60'000 * times); }
KEPT double power(double x) {
  for (int step = 0; step < 76'633'920; ++step)
    x = x * 0.5 + 1; // </script><b>
  return x;
}
KEPT void late() { usleep(500'000); }

KEPT void solve(int times) {
  pause(200);
  smooth(times);
  for (int call = 0; call < 1'000'000; ++call)
    sink = Key() < Key();
}

template <int Level> KEPT void descend() {
  if constexpr (Level < 200)
    descend<Level + 1>();
  else
    usleep(1000 * std::atoi(std::getenv("DEEP") ?: "1"));
  sink = 0;
}

int main(int argc, char **argv) {
  if (argc == 1) {
    if (std::strcmp(std::getenv("PMI_RANK"), "201") == 0)
      late();
    return 0;
  }
  for (int step = 0; step < 3; ++step)
    assemble();
  solve(std::atoi(argv[1]));
  descend<1>();
  if (std::getenv("DEEP"))
    sink = power(argc);
}
