// A kernel's body takes samples itself, and a function inlined into it still gets its own.
// REQUIRES: native
// RUN: %fresh && tickwood cc clang++ -O2 -I%utils %s -o app && ./app
// RUN: %paths --that "f('inner')['self'] > 0.25 * f('main')['total']"

#include "support.h"

#define TEN(action) action, action, action, action, action, action, action, action, action, action

template <typename Body> void forAll(long count, const Body &body) {
  for (long index = 0; index < count; ++index)
    body(index);
}

__attribute__((always_inline)) inline void inner() { TEN(TEN(WORK())); }

int main() {
  forAll(4000000, [](long) {
    TEN(WORK()), TEN(WORK()), TEN(WORK()), TEN(WORK());
    inner();
  });
}
