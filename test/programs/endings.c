// However a run ends, it leaves its profile with its open frames, and ends as it would have.
// RUN: %check-program %s --cases exit,quit,term,int,abort,segv,overflow
// RUN: %check-program %s --cases handled,reraised,oneshot,abortcaught --levels 2

#include "support.h"
#include <signal.h>
#include <unistd.h>

KEEP void overflow(volatile char *outer) {
  volatile char frame[200];
  overflow(frame);
  frame[0] = *outer;
}

static void note(int number) { write(1, "handler\n", 8); }

static void raiseAgain(int number) {
  signal(number, SIG_DFL);
  raise(number);
}

KEEP void deep(char **argv) {
  struct sigaction old;
  sigaction(SIGTERM, NULL, &old);
  printf("default: %d %d\n", old.sa_handler == SIG_DFL, signal(SIGINT, SIG_DFL) == SIG_DFL);
  fflush(stdout);

  // EXIT:      profile
  // EXIT-NEXT: main 1
  // EXIT-NEXT: main/deep 1
  if (IS_CASE("exit"))
    exit(3);
  // QUIT: profile _exit
  // QUIT: main/deep 1 open
  if (IS_CASE("quit"))
    _exit(4);
  // TERM: profile SIGTERM
  // TERM: main/deep 1 open
  if (IS_CASE("term"))
    kill(getpid(), SIGTERM);
  // INT: profile SIGINT
  if (IS_CASE("int"))
    raise(SIGINT);
  // ABORT: profile SIGABRT
  // ABORT: main/deep 1 open
  if (IS_CASE("abort"))
    abort();
  // SEGV: profile SIGSEGV
  // SEGV: main/deep 1 open
  if (IS_CASE("segv"))
    *(volatile int *)sink = 1;
  // OVERFLOW: profile SIGSEGV
  // OVERFLOW: main/deep/overflow/overflow {{[0-9]+}} open
  if (IS_CASE("overflow"))
    overflow(argv[0]);
  // HANDLED: profile
  // HANDLED: main/deep/note 1
  if (IS_CASE("handled")) {
    signal(SIGTERM, note);
    raise(SIGTERM);
  }
  // RERAISED: profile SIGTERM
  if (IS_CASE("reraised")) {
    signal(SIGTERM, raiseAgain);
    raise(SIGTERM);
  }
  // ONESHOT: profile SIGSEGV
  // ONESHOT: main/deep/note 1
  if (IS_CASE("oneshot")) {
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = note, .sa_flags = SA_RESETHAND}, NULL);
    *(volatile int *)sink = 1;
  }
  // ABORTCAUGHT: profile SIGABRT
  // ABORTCAUGHT: main/deep/note 1
  if (IS_CASE("abortcaught")) {
    signal(SIGABRT, note);
    abort();
  }
}

int main(int argc, char **argv) { deep(argv); }
