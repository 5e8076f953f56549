// Functions that all call each other take paths in proportion to their pairs, with exact callers.
// RUN: %fresh && tickwood cc clang -O2 %s -o app && ./app > counts 2> summary && grep 'call paths were merged' summary
// RUN: %paths --that "$(cat counts)" --that "f('inner')['calls'] == 1800000" > paths && test $(wc -l < paths) -lt 2500

#include <stdio.h>

#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
#define NEXT ((state = state * 6364136223846793005UL + 1442695040888963407UL) >> 60)

static unsigned long state = 1, calls[16];
extern long (*table[])(int);

// What a cycle calls shares its paths too.
__attribute__((noinline)) void inner(int n) { ++calls[n]; }
__attribute__((noinline)) void outer(int n) { inner(n); asm(""); }

#define DEFINE(n) long f##n(int depth) { outer(n); return depth > 0 ? table[NEXT](depth - 1) ^ (n + 1) : n; }
#define NAME(n) f##n,
EACH(DEFINE)
long (*table[])(int) = {EACH(NAME)};

int main(void) {
  for (int i = 0; i < 200000; ++i)
    table[NEXT](8);
  for (int n = 0; n < 16; ++n)
    printf("%sf('f%d')['calls'] == %lu", n > 0 ? " and " : "", n, calls[n]);
}
