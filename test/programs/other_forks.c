// The ways to fork that run no handlers also give a child with only its own calls.
// REQUIRES: native
// RUN: %check-program %s --levels 2 --cases clone,syscall
// RUN: %if !conda %{ %check-program %s -DHAS_FORK --levels 2 --cases bare %}

#define _GNU_SOURCE
#include "support.h"
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

KEEP void step(void) { WORK(); }

KEEP int child(void *unused) {
  step();
  exit(0);
}

// CLONE:   profile
// CLONE:   profile
// CLONE-NEXT: main 0
// CLONE-NEXT: main/child 1
// CLONE-NEXT: main/child/step 1
// CLONE-NEXT: end
// SYSCALL: profile
// SYSCALL: profile
// SYSCALL-NEXT: main 0
// SYSCALL-NEXT: main/child 1
// BARE:    profile
// BARE:    profile
// BARE-NEXT: main 0
// BARE-NEXT: main/child 1

int main(int argc, char **argv) {
  static char stack[16384];
  for (int i = 0; i < 100000; ++i)
    step();
  if (IS_CASE("clone"))
    clone(child, stack + sizeof stack, SIGCHLD, NULL);
  if (IS_CASE("syscall") && syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0)
    child(NULL);
#ifdef HAS_FORK
  if (_Fork() == 0)
    child(NULL);
#endif
  int status = 1;
  wait(&status);
  return status;
}
