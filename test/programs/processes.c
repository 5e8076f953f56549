// A forked child has its own file, with none of its parent's counts. A child that does nothing leaves
// none. What ran before an exec is kept.
// RUN: %check-program %s --cases fork,spawn,exec
// RUN: %check-program %s --cases fork --levels 2 --env TICKWOOD_OUTPUT=named.tickwood
// RUN: cd %t.d/O2-fork && tickwood merge *.tickwood -o all && %paths all --that "f('step')['calls'] == 500001"

#include "support.h"
#include <sys/wait.h>
#include <unistd.h>

KEEP void step(void) { WORK(); }

KEEP void steps(int count) {
  while (count-- > 0)
    step();
}

KEEP void forker(void) {
  if (fork() == 0) {
    steps(200000);
    exit(0);
  }
  wait(NULL);
}

// FORK:      profile
// FORK-NEXT: main 1
// FORK-NEXT: main/forker 1
// FORK-NEXT: main/step 1
// FORK-NEXT: main/steps 1
// FORK-NEXT: main/steps/step 300000
// FORK-NEXT: end
// FORK-NEXT: profile
// FORK-NEXT: main 0
// FORK-NEXT: main/forker 0
// FORK-NEXT: main/forker/steps 1
// FORK-NEXT: main/forker/steps/step 200000
// FORK-NEXT: end

KEEP void spawner(void) {
  if (fork() == 0)
    execlp("true", "true", NULL);
  if (vfork() == 0)
    _exit(0);
  while (wait(NULL) > 0) {
  }
}

// SPAWN:      profile
// SPAWN-NEXT: main 1
// SPAWN-NEXT: main/spawner 1
// SPAWN-NEXT: main/step 1
// SPAWN:      end

// EXEC:      profile exec
// EXEC-NEXT: main 1 open
// EXEC-NEXT: main/steps 1
// EXEC-NEXT: main/steps/step 300000
// EXEC-NEXT: end

int main(int argc, char **argv) {
  steps(300000);
  if (IS_CASE("fork"))
    forker();
  if (IS_CASE("spawn"))
    spawner();
  if (IS_CASE("exec"))
    execlp("echo", "echo", "replaced", NULL);
  step();
}
