// An inlined function has exact counts, its true callers and callees, and its share of the time.
// DEFINE: %{check} = %check-program %s --plain-flag=-DTICKWOOD_DISABLE --plain-flag=-I%prefix/include
// RUN: %{check} --levels 0,2,3 --cases counts,switched
// RUN: %{check} --levels 2 --cases staged --that "calls('Solve', 'wrapper') == calls('Solve', 'real') == 3000" \
// RUN:   --that "calls('Main', 'wrapper') == calls('Main', 'real') == 2000"
// RUN: %{check} --levels 2 --cases counts -g0
// RUN: %if native %{ %{check} --levels 2 --cases shares \
// RUN:   --that "2 < f('heavy')['self'] / f('light')['self'] < 9 and f('kernel')['self'] < f('light')['self']" %}
// RUN: %if native %{ %{check} --levels 2 --cases folded --that "f('divide')['self'] > 0.5 * f('main')['total']" %}
// RUN: %{check} --levels 2 --cases sleeps --that "f('doze')['self'] >= f('doze')['off_cpu'] > 0.04"
// RUN: %{check} --levels 2 --cases named --filter "include *;always light" --that "f('light')['timed_calls'] == 10"

#include "support.h"
#include <tickwood.h>

#define INLINE [[gnu::always_inline]] inline
#define TEN(statement) statement statement statement statement statement statement statement statement statement statement
#define MIX x = (x * 6364136223846793005UL) ^ (x >> 29);

INLINE unsigned long light(unsigned long x) { TEN(MIX MIX MIX) return x; }
INLINE unsigned long heavy(unsigned long x) { TEN(TEN(MIX)) TEN(MIX MIX) return x; }
INLINE unsigned long divide(unsigned long x, unsigned long y) { return ~0UL / (x % y + 3) / (y + 1); }

KEEP void real() { WORK(); }
INLINE void wrapper() { real(); TEN(WORK();) }
INLINE void outer() { wrapper(); real(); }
INLINE void doze() { SLEEP(0.05); }

KEEP void kernel(long count) {
  unsigned long x = sink;
  for (long i = 0; i < count; ++i)
    x = heavy(light(x));
  sink = x;
}

KEEP void sometimes(unsigned long *values, int count) {
  for (int i = 0; i < count; ++i)
    if (i % 3 == 0)
      values[i] = light(values[i]);
}

int main(int argc, char **argv) {
  // COUNTS:      profile
  // COUNTS-NEXT: main 1
  // COUNTS-NEXT: main/kernel 2
  // COUNTS-NEXT: main/kernel/heavy 1001
  // COUNTS-NEXT: main/kernel/light 1001
  // COUNTS-NEXT: main/outer 100000
  // COUNTS-NEXT: main/outer/real 100000
  // COUNTS-NEXT: main/outer/wrapper 100000
  // COUNTS-NEXT: main/outer/wrapper/real 100000
  // COUNTS-NEXT: main/real 100000
  // COUNTS-NEXT: main/sometimes 1
  // COUNTS-NEXT: main/sometimes/light 334
  // COUNTS-NEXT: end
  if (IS_CASE("counts")) {
    static unsigned long values[1000];
    kernel(1001);
    kernel(argc - 2);
    sometimes(values, 500 * argc);
    for (int i = 0; i < 100000; ++i) {
      outer();
      real();
    }
  }
  // SWITCHED: profile
  // SWITCHED: main/kernel/light 101
  for (int round = 0; IS_CASE("switched") && round < 4; ++round) {
    tickwood_event_set_active("light", round % 2 == 0);
    kernel(round == 0 ? 1 : round == 2 ? 100 : 10);
  }
  // STAGED: profile
  for (int round = 0; IS_CASE("staged") && round < 1000; ++round) {
    wrapper();
    tickwood_stage_push("Solve");
    for (int i = 0; i <= argc; ++i)
      wrapper();
    tickwood_stage_pop();
    wrapper();
  }
  // SHARES: profile
  if (IS_CASE("shares"))
    kernel(3000000);
  // FOLDED: profile
  // FOLDED: main/divide 0
  unsigned long x = argc;
  for (long i = 0; IS_CASE("folded") && i < 1; ++i)
    for (long step = 0; step < 20000000; ++step)
      x = divide(x, sink + 7);
  // SLEEPS: profile
  if (IS_CASE("sleeps"))
    doze();
  // NAMED: profile
  if (IS_CASE("named"))
    kernel(10);
  sink = x;
}
