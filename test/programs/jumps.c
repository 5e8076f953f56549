// longjmp closes the frames that it passes, timed or counted-only, also if it lands in an unselected
// function. Tail recursion and musttail keep their constant stack.
// DEFINE: %{tail} = --that "(f('isEven')['calls'], f('isOdd')['calls']) == (2500001, 2500000)"
// RUN: %check-program %s --filter "exclude unselected" --cases jump
// RUN: %check-program %s --cases musttail --that "f('mustLoop')['calls'] == 5000001"
// RUN: %check-program %s --levels 2 --filter "include *;always state" --cases tail %{tail}
// RUN: %check-program %s --levels 2 --filter "include *;always state" --cases tail %{tail} --env TICKWOOD_TIMING=exact

#include "support.h"
#include <setjmp.h>

static jmp_buf landing;

KEEP void after(void) { WORK(); }
KEEP void inner(void) { longjmp(landing, 1); }
KEEP void outer(void) {
  inner();
  WORK();
}

KEEP void protect(void) {
  if (setjmp(landing) == 0)
    outer();
  after();
}

KEEP void unselected(void) {
  if (setjmp(landing) == 0)
    inner();
  after();
}

// JUMP:      profile
// JUMP-NEXT: main 1
// JUMP-NEXT: main/after 100000
// JUMP-NEXT: main/inner 100000
// JUMP-NEXT: main/protect 100000
// JUMP-NEXT: main/protect/after 100000
// JUMP-NEXT: main/protect/outer 100000
// JUMP-NEXT: main/protect/outer/inner 100000
// JUMP-NEXT: end

KEEP long mustLoop(long left) {
  WORK();
  if (left == 0)
    return 0;
  __attribute__((musttail)) return mustLoop(left - 1);
}

// MUSTTAIL:      profile
// MUSTTAIL-NEXT: main 1
// MUSTTAIL-NEXT: main/mustLoop {{[0-9]+}}

_Bool isOdd(long number);
KEEP _Bool isEven(long number) {
  WORK();
  return number == 0 || isOdd(number - 1);
}
KEEP _Bool isOdd(long number) {
  long local = number;
  if (local == 0)
    return 0;
  return isEven(local - 1);
}

static void state(long left);
static void (*volatile nextState)(long) = state;
static void state(long left) {
  if (left > 0)
    nextState(left - 1);
}

// TAIL:      profile
// TAIL-NEXT: main 1
// TAIL-NEXT: main/isEven 1
// TAIL-NEXT: main/isEven/isOdd 1
// TAIL-NEXT: main/isEven/isOdd/isEven {{[0-9]+}}
// TAIL:      main/state 1
// TAIL-NEXT: main/state/state 5000000
// TAIL-NEXT: end

int main(int argc, char **argv) {
  for (int i = 0; IS_CASE("jump") && i < 100000; ++i) {
    protect();
    unselected();
  }
  if (IS_CASE("musttail"))
    return mustLoop(5000000);
  if (IS_CASE("tail")) {
    nextState(5000000);
    return isEven(5000000);
  }
}
