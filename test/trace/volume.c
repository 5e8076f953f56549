// Exact timing keeps every call, in under four bytes an event. Adaptive timing and the size limit
// leave calls out and say so, and the profile stays whole.
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app && export TICKWOOD_TRACE=1 TICKWOOD_OUTPUT=run.tickwood
// RUN: env TICKWOOD_TIMING=exact ./app 2>&1 | FileCheck %s --check-prefix=WHOLE
// RUN: tickwood trace | grep -c 'Event begin: hot' | grep -x 100000
// RUN: test $(cat run.trace/* | wc -c) -lt 800000

// RUN: cp run.trace/* cut && truncate -s 400000 cut && tickwood trace cut -o log 2>&1 | FileCheck %s --check-prefix=CUT
// RUN: test $(grep -c 'Event end: hot' log) -gt 40000
// RUN: cp cut bad && printf damage | dd of=bad bs=1 seek=100000 conv=notrunc
// RUN: not tickwood trace bad -o log 2>&1 | grep 'bad is corrupt: the block at byte'
// RUN: printf 'TICKTIME\011\0\0\0\0\0\0\0' > newer && not tickwood trace newer 2>&1 | grep 'has version 9'
// RUN: not tickwood trace %s 2>&1 | grep 'neither a Tickwood profile nor a trace'
// RUN: not tickwood trace run.tickwood --rank 1 2>&1 | grep 'has no rank 1'
// RUN: cp run.tickwood earlier.tickwood

// RUN: ./app 2>&1 | FileCheck %s --check-prefix=ADAPTIVE
// RUN: tickwood trace run.tickwood 2>&1 | grep 'Mark: .only counted from here. (function=hot)'
// RUN: not tickwood trace earlier.tickwood 2>&1 | grep 'timeline of another run'

// RUN: env TICKWOOD_TIMING=exact TICKWOOD_TRACE_LIMIT=0.2MB ./app 2>&1 | FileCheck %s --check-prefix=CAPPED
// RUN: test $(cat run.trace/* | wc -c) -le 200000 && test $(cat run.trace/* | wc -c) -ge 180000
// RUN: tickwood trace run.tickwood | %check-log | grep 'Mark: .recording ends. .*size limit'
// RUN: %paths | grep 'main/hot 100000'

// RUN: env TICKWOOD_TRACE=0 ./app 2>/dev/null && not tickwood trace run.tickwood 2>&1 | grep 'has no timeline'

// WHOLE:      Timeline:
// WHOLE-NEXT: Profile:
// CUT:        ends early: {{.*}} cut short
// ADAPTIVE:   It lacks the calls that were only counted
// CAPPED:     It ends early: it reached its size limit of 0.2 MB

#include "support.h"

KEEP void hot(void) { WORK(); }

int main(void) {
  for (int call = 0; call < 100000; ++call)
    hot();
}
