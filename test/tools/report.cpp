// `tickwood report` finds the newest profile, explains absent functions, and loses nothing.

// RUN: %fresh
// RUN: not tickwood report 2>&1 | FileCheck %s --check-prefix=NONE
// NONE: no *.tickwood file in

// RUN: echo junk > z.tickwood && touch -d yesterday z.tickwood
// RUN: not tickwood report 2>&1 | FileCheck %s --check-prefix=JUNK
// JUNK: tickwood: z.tickwood: not a Tickwood profile

// RUN: tickwood cc clang++ -O2 %s -o app && env TICKWOOD_OUTPUT=run.tickwood ./app
// RUN: not tickwood report -o run.tickwood 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: not tickwood report -o no/such/file 2>&1 | FileCheck %s --check-prefix=OUTPUT
// SAME: would overwrite its own profile
// OUTPUT: cannot write no/such/file: No such file or directory

// RUN: tickwood report | FileCheck %s
// CHECK: Call tree
// CHECK-DAG: 1    scale(int)
// CHECK-DAG: 1    scale(double)
// CHECK-DAG: 1    main::{lambda1}
// CHECK: Top functions by self time
// CHECK: 1 trivial function folded

// RUN: tickwood report --format json -o run.json
// RUN: %python -m json.tool run.json | FileCheck %s --check-prefix=JSON
// JSON: "ranks": 1,
// JSON: "signature": "scale(double)",

// RUN: tickwood report --why idle | FileCheck %s --check-prefix=IDLE
// RUN: tickwood report --why absent | FileCheck %s --check-prefix=ABSENT
// RUN: tickwood report --why pow | FileCheck %s --check-prefix=LIBRARY --implicit-check-not=include
// IDLE: never called or, if it is inline
// IDLE-NEXT: the linker chose the uninstrumented copy
// LIBRARY: The C library has a function of this name
// ABSENT: absent was not compiled in

// The rule that it suggests works.
// RUN: tickwood report --why twice | tail -n 1 > app.filter
// RUN: tickwood cc --filter app.filter clang++ -O2 %s -o app && ./app
// RUN: tickwood report --why twice | FileCheck %s --check-prefix=KEPT
// KEPT: It is in the profile, with 1 call

static volatile double sink;

namespace {
template <typename T> struct Box {
  static T twice(T value) { return value + value; }
};
} // namespace

[[gnu::noinline]] void scale(int by) { sink = by; }
[[gnu::noinline]] void scale(double by) { sink = by; }
[[gnu::noinline]] void idle() { sink = 0; }

int main(int argc, char **) {
  scale(Box<int>::twice(argc));
  scale(0.5);
  []() __attribute__((noinline)) { sink = 1; }();
}
