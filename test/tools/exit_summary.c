// The summary at exit is the report, whether or not something is hidden.
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app
// RUN: echo 'hide kernel' > hiding && echo > showing && for rules in hiding showing; do \
// RUN:   env TICKWOOD_RUN_FILTER=$rules ./app 2>&1 | grep -v '^Profile:' > summary && \
// RUN:   grep solve summary && tickwood report | diff - summary || exit; done

#include "support.h"

KEEP void kernel(void) { WORK(); }

KEEP void solve(void) {
  for (int i = 0; i < 10000000; ++i)
    kernel();
}

int main(void) { solve(); }
