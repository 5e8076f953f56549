// Every kind of event of a serial program reaches each format, and cuts keep slices whole.
// RUN: %fresh && tickwood cc --filter %S/Inputs/events.filter --heap clang++ -O2 -g -I%utils -I%prefix/include %s -o app
// RUN: env TICKWOOD_TRACE=1 TICKWOOD_OUTPUT=run.tickwood ./app 2>&1 | FileCheck %s --check-prefix=SUMMARY
// RUN: tickwood trace run.tickwood > log && FileCheck %s --implicit-check-not=unseen < log
// RUN: %check-log < log && FileCheck %s --check-prefix=COUNTERS < log
// RUN: tickwood trace -o run.otf2 && tickwood trace --format otf2 -o run.otf2
// RUN: otf2-print --warnings-as-errors -A run.otf2 | FileCheck %s --check-prefix=OTF2
// RUN: tickwood trace -o run.pftrace && protoc --decode_raw < run.pftrace | FileCheck %s --check-prefix=PERFETTO
// RUN: %python -c "import re; t = [float(s) for s in re.findall(r'(\S+) Event \w+: rest', open('log').read())]; \
// RUN:   print('--from', t[0] + 0.001, '--to', t[1] - 0.001)" > window
// RUN: tickwood trace $(cat window) | %check-log | FileCheck %s --check-prefix=CUT --implicit-check-not=smooth

// SUMMARY: Timeline: {{.*}}/run.trace

// CHECK:      {{^}}[0] 0.{{[0-9]+}} Event begin: main
// CHECK:      Mark: Mesh created
// CHECK:      Stage begin: Solve
// CHECK:      {{^  }}[0] {{.*}} Event begin: solve
// CHECK:      {{^    }}[0] {{.*}} Event begin: smooth (level=-3, cells=4000000000, weight=0.5, mesh=0x{{[0-9a-f]+}})
// CHECK:      Mark: checkpoint
// CHECK:      Stage end: Solve
// CHECK:      Event begin: start
// CHECK:      Event begin: output
// CHECK:      Event end: start
// CHECK:      Event end: output
// CHECK:      Event end: main
// CHECK:      Event begin: [paused]
// CHECK:      Event end: [paused]
// CHECK:      Event begin: main
// CHECK:      Mark: Mesh destroyed

// COUNTERS-DAG: Counter: live Mesh = 1
// COUNTERS-DAG: Counter: flops = 1000
// COUNTERS-DAG: Counter: heap in use = 30{{[0-9]+}}
// COUNTERS-DAG: Counter: peak resident memory = {{[1-9]}}

// OTF2: GROUP {{.*}} "Kernels" {{.*}} 1 Member: "smooth"
// OTF2: ENTER {{.*}} "smooth"
// OTF2-NEXT: "level" {{.*}} INT64; -3

// PERFETTO: 2: "Kernels"
// PERFETTO: 2: "smooth"
// PERFETTO: 52: {{[0-9]}}
// PERFETTO: 10: "cells"
// PERFETTO-NEXT: 3: 4000000000

// CUT: 1 Event begin: main
// CUT: 1 Event begin: rest

#include "support.h"
#include <tickwood.h>

struct Mesh {
  Mesh() { WORK(); }
  ~Mesh() { WORK(); }
};

struct Pair {
  long first, second;
};

void *volatile kept;

void checkpoint() { WORK(); }
void smooth(int level, unsigned cells, Pair, float weight, const Mesh &mesh) { WORK(); }
void solve(const Mesh &mesh) {
  smooth(-3, 4000000000, {1, 2}, 0.5F, mesh);
  checkpoint();
}
KEEP void start() { tickwood_region_begin("output"); }
KEEP void rest() { SLEEP(0.01); }
KEEP void unseen() { WORK(); }

int main() {
  const Mesh mesh;
  solve(mesh);
  start();
  rest();
  tickwood_region_end("output");
  tickwood_pause();
  unseen();
  tickwood_resume();
  tickwood_log_flops(1000);
  kept = malloc(30000000);
}
