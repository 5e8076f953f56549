// Tickwood writes only to the standard error that the process started with, and never to a child's.
// RUN: %fresh && tickwood cc clang -O2 -I%utils %s -o app
// RUN: ./app open 2>&- && test "$(cat data)" = 1,2,3
// RUN: ./app reuse 2> errors && test "$(cat data)" = 1,2,3 && test ! -s errors
// RUN: env TICKWOOD_SUMMARY=stdout ./app open >&- && test "$(cat data)" = 1,2,3
// RUN: rm *.tickwood && ./app child 2> errors && not grep -i 'forked\|abrt' errors
// RUN: test $(ls *.tickwood | wc -l) = 2

#include "support.h"
#include <sys/wait.h>
#include <unistd.h>

KEEP void die(void) { abort(); }

int main(int argc, char **argv) {
  if (IS_CASE("child")) {
    if (fork() == 0)
      die();
    return wait(NULL) < 0;
  }
  if (IS_CASE("reuse"))
    close(2);
  fputs("1,2,3\n", fopen("data", "w"));
}
