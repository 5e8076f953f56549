// A query finds the time of an inlined function, also of one that first runs after an earlier query.
// REQUIRES: native
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app && ./app

#include "support.h"
#include <assert.h>
#include <tickwood.h>

static inline void early(void) { SPIN(0.1); }
static inline void late(void) { SPIN(0.1); }

KEEP void run(void) {
  early();
  assert(tickwood_event_query("early").seconds > 0.05);
  late();
  assert(tickwood_event_query("late").seconds > 0.05);
  assert(tickwood_event_query("early").seconds > 0.05);
}

int main(void) { run(); }
