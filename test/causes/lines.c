// From a run to the loop, line and library, also once the binary and the source are gone.

// RUN: %fresh && mkdir src && sed '/^\/\/ [A-Z-]*:/s/.*//' %s > src/eos.c
// RUN: tickwood cc --flops clang -O2 src/eos.c -lm -o app && ./app 2> summary && rm app
// RUN: FileCheck %s --check-prefix=SUMMARY < summary
// RUN: tickwood report --format lines --subtree pressure | FileCheck %s --check-prefix=CALL --implicit-check-not=changed
// RUN: tickwood report --format lines --subtree scale | FileCheck %s --check-prefix=VECTOR
// RUN: tickwood report --format lines --subtree sum | FileCheck %s --check-prefix=SCALAR
// RUN: %paths --that "f('pressure')['outside'][0]['library'].startswith('libm')" \
// RUN:   --that "f('scale')['loops'][0]['vectorised'] and f('sum')['loops'][0]['reason']"
// RUN: tickwood report --format pprof | gunzip | grep -a libm
// SUMMARY: % in pow (libm), called {{.*}}at eos.c:

// RUN: mkdir copy && mv src copy
// RUN: tickwood report --format lines | FileCheck %s --check-prefix=GONE
// RUN: (cd copy && tickwood report ../*.tickwood --format lines --subtree sum) | FileCheck %s --check-prefix=SCALAR
// RUN: mv copy/src . && echo >> src/eos.c
// RUN: tickwood report --format lines | grep 'the source has changed since the build'
// GONE: the source was not found

// RUN: rm *.tickwood && tickwood cc clang -O1 src/eos.c -lm -o app && ./app
// RUN: %paths --that "'vectoriser off' in f('scale')['loops'][0]['reason']" \
// RUN:   --that "all(o['library'] != 'app' for o in f('pressure')['outside'])"

#include <math.h>

#define KEEP __attribute__((noinline))
enum { cells = 1000 };
double density[cells], result[cells];

// CALL: Path: pressure
// CALL: [[@LINE+4]] | result[cell] = pow(density[cell], 1.4);
// CALL-NEXT: in pow (libm)
KEEP void pressure(void) {
  for (int cell = 0; cell < cells; ++cell)
    result[cell] = pow(density[cell], 1.4);
}

// VECTOR: eos.c:[[@LINE+3]], vectorised, {{[0-9]+}} wide
// VECTOR: Gflop/s, {{.*}} GB/s, 0.06{{[23]}} flops a byte
KEEP void scale(void) {
  for (int cell = 0; cell < cells; ++cell)
    result[cell] = density[cell] / 3;
}

// SCALAR: Loop, not vectorised: {{.*}}floating-point
// SCALAR-NEXT: [[@LINE+3]] | for (int cell = 0; cell < cells; ++cell)
KEEP double sum(void) {
  double total = 0;
  for (int cell = 0; cell < cells; ++cell)
    total += result[cell];
  return total;
}

int main(void) {
  for (int cell = 0; cell < cells; ++cell)
    density[cell] = 2 + cell;
  for (int step = 0; step < 20000; ++step)
    pressure();
  double total = 0;
  for (int step = 0; step < 150000; ++step) {
    scale();
    total += sum();
  }
  return total == 0;
}
