// `tickwood cc` serves each step of a build, and adds no warning to any.

// RUN: %fresh
// RUN: echo "exclude left_out" > app.filter
// RUN: tickwood cc --filter app.filter clang -Werror -O2 -c %s -o app.o
// RUN: tickwood cc clang -Werror -E %s -o app.i
// RUN: echo nop | tickwood cc clang -Werror -x assembler -c - -o nop.o
// RUN: tickwood cc clang -Werror app.o -o app
// RUN: ./app 2>&1 | FileCheck %s --implicit-check-not=left_out
// CHECK: Call tree
// CHECK: 1  main
// CHECK-NEXT: 2    kept

// RUN: tickwood cc clang -S -emit-llvm %s -o - | FileCheck %s --check-prefix=LINES
// RUN: tickwood cc clang -g -S -emit-llvm %s -o - | FileCheck %s --check-prefix=FULL
// LINES: emissionKind: LineTablesOnly
// FULL: emissionKind: FullDebug

// RUN: env OMPI_CC=mine tickwood cc --filter app.filter printenv | FileCheck %s --check-prefix=ENV
// ENV-DAG: TICKWOOD_FILTER=/{{.*}}/app.filter
// ENV-DAG: MPICH_CXX=/{{.*}}/clang++
// ENV-DAG: OMPI_CC=mine

// What stands before the compiler applies to the launcher too, which keeps its own options.
// RUN: mkdir inner
// RUN: tickwood cc --filter app.filter nice -n 1 env -i -C inner -u X PATH="$PATH" clang %s
// RUN: inner/a.out 2>&1 | FileCheck %s --implicit-check-not=left_out
// RUN: not tickwood cc env LC_ALL=C gcc %s 2>&1 | FileCheck %s --check-prefix=GCC
// RUN: not tickwood cc cat %s 2>&1 | FileCheck %s --check-prefix=CAT
// GCC: tickwood: gcc is GCC
// CAT: tickwood: cat is no compiler

// RUN: not tickwood cc --filtre app.filter clang 2>&1 | FileCheck %s --check-prefix=OPTION
// RUN: not tickwood cc no-such-compiler %s 2>&1 | FileCheck %s --check-prefix=COMPILER
// OPTION: expected a compiler, not --filtre
// COMPILER: cannot run no-such-compiler: No such file or directory

static volatile int sink;
__attribute__((noinline)) void kept(void) { ++sink; }
__attribute__((noinline)) void left_out(void) { ++sink; }

int main(void) {
  kept();
  kept();
  left_out();
}
