// Only trivial functions are folded, the library's are left out, and the report can say why.
// RUN: %check-program %s --levels 2 --filter "include *;always wanted*;include named"
// RUN: cd %t.d/O2-check && tickwood report --why tiny | grep -i trivial

#include "support.h"
#include <algorithm>

inline long tiny(long x) { return x + 1; }
[[gnu::always_inline]] inline long forced(long x) { return tiny(x) * 3; }
inline long wantedAnyway(long x) { return x + 2; }
inline long named(long x) { return x + 3; }
KEEP long pinned(long x) { return x + 4; }
static void wrapper() { sink = pinned(sink); }
inline void forwarder() { sink = pinned(sink); }
inline void callsLibrary() { sink = atol(getenv("PATH")); }

[[gnu::always_inline]] inline void forcedLoop(int count) {
  for (int i = 0; i < count; ++i)
    WORK();
}

int main(int argc, char **) {
  long values[] = {sink, 2, argc, 1};
  std::sort(values, values + 4);
  sink = forced(values[1]) + wantedAnyway(sink) + named(sink);
  wrapper();
  forwarder();
  callsLibrary();
  forcedLoop(argc);
}

// CHECK:      profile
// CHECK-NEXT: main 1
// CHECK-NEXT: main/callsLibrary 1
// CHECK-NEXT: main/forcedLoop 1
// CHECK-NEXT: main/named 1
// CHECK-NEXT: main/pinned 1
// CHECK-NEXT: main/wantedAnyway 1
// CHECK-NEXT: main/wrapper 1
// CHECK-NEXT: main/wrapper/pinned 1
// CHECK-NEXT: end
