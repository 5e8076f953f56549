// `tickwood scale` names the serial part of a threaded program, in each format.

// RUN: %fresh
// RUN: tickwood cc clang -O1 -fopenmp %s -o app
// RUN: for n in 1 2 4; do env OMP_NUM_THREADS=$n KMP_BLOCKTIME=0 TICKWOOD_OUTPUT=$n.tickwood ./app; done
// RUN: tickwood scale 4.tickwood 1.tickwood 2.tickwood | FileCheck %s
// CHECK:      Strong scaling of ./app
// CHECK:      threads wall time speed-up efficiency file
// CHECK-NEXT: 1 {{.*}} 1.00 100.0% 1.tickwood
// CHECK:      Functions that stop scaling
// CHECK:      {{ }}serial{{$}}
// CHECK:      Efficiency is {{.*}} at 4 threads

// RUN: tickwood scale --weak --workers 30,10 4.tickwood 1.tickwood -f json | %python -m json.tool \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON: "mode": "weak",
// JSON: "workers": 10,
// JSON: "threads": 4,

// RUN: not tickwood scale 1.tickwood 2>&1 | grep 'one run is no scaling study'
// RUN: not tickwood scale --workers 1 1.tickwood 2.tickwood 2>&1 | grep '1 number for 2 files'
// RUN: not tickwood scale 1.tickwood 2.tickwood -o 2.tickwood 2>&1 | grep 'would overwrite'
// RUN: not tickwood scale 1.tickwood %S/../released/Inputs/version1.tickwood 2>&1 \
// RUN:   | grep 'runs of different programs'

#include <omp.h>
#include <unistd.h>

__attribute__((noinline)) void serial(void) { usleep(200000); }
__attribute__((noinline)) void shared(void) { usleep(200000 / omp_get_num_threads()); }

int main(void) {
  serial();
#pragma omp parallel
  shared();
}
