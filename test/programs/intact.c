// Naked functions and ifunc resolvers still work, as do the functions that a resolver calls, even in
// another file or a static program. Variadic functions and target_clones are counted.
// REQUIRES: x86_64
// RUN: %check-program %s %S/Inputs/resolver_helper.c
// RUN: %check-program %s %S/Inputs/resolver_helper.c -static
// RUN: %check-program %s %S/Inputs/resolver_helper.c -Wl,-z,now --levels 2

#include "support.h"
#include <stdarg.h>

int prefersFast(void);

__attribute__((naked)) int naked(int value) { __asm__("lea 1(%rdi), %eax; ret"); }

KEEP static int fast(void) { return sink + 1; }
KEEP static int slow(void) { return sink + 2; }
static void *resolve(void) { return prefersFast() ? fast : slow; }
static int chosen(void) __attribute__((ifunc("resolve")));

__attribute__((target_clones("avx2", "default"))) int cloned(int count) {
  for (int i = 0; i < count; ++i)
    WORK();
  return count;
}

KEEP double sum(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double total = 0;
  while (count-- > 0)
    total += va_arg(arguments, double);
  va_end(arguments);
  return total;
}

int main(int argc, char **argv) {
  printf("%d %d %d %g %d\n", naked(argc), chosen(), cloned(argc), sum(3, 1.5, 2.5, 4.0), prefersFast());
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/cloned 1
// CHECK-NEXT: main/fast 1
// CHECK-NEXT: main/prefersFast 1
// CHECK-NEXT: main/sum 1
// CHECK-NEXT: end
