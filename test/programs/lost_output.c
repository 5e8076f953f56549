// A killed run leaves its snapshot, which shows where it hung. A full disk loses neither the profile
// nor the exit status, and nor does a closed standard error.
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app
// RUN: env TICKWOOD_SNAPSHOT=1 TICKWOOD_OUTPUT=out.tickwood not --crash ./app hang
// RUN: %paths | FileCheck %s --check-prefix=KILLED --match-full-lines
// RUN: rm out.tickwood && test "$(ls)" = app
// KILLED: profile snapshot
// KILLED: main/hang 1 open

// RUN: env TICKWOOD_OUTPUT=/dev/full ./app end 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: %paths | grep -x 'main 1' && rm *.tickwood
// FULL: warning: cannot write /dev/full: No space left on device
// FULL: Profile: {{.*}}/app.{{[0-9]+}}.tickwood

// RUN: (ulimit -f 0 && ./app end 2>&1) | FileCheck %s --check-prefix=NOWHERE
// RUN: test "$(ls)" = app
// NOWHERE: warning: cannot write {{.*}}: File too large
// NOWHERE: Call tree

// RUN: ./app unread && %paths | grep -x 'main 1'

#include "support.h"
#include <signal.h>
#include <unistd.h>

KEEP void hang(void) {
  while (access("out.tickwood", F_OK) != 0)
    SLEEP(0.01);
  raise(SIGKILL);
}

int main(int argc, char **argv) {
  if (IS_CASE("hang"))
    hang();
  int ends[2];
  if (IS_CASE("unread"))
    return pipe(ends) != 0 || dup2(ends[1], 2) != 2 || close(ends[0]) != 0;
}
