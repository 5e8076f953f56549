// Compiled without Tickwood.

#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

void showSignals(void) {
  int changed = 0;
  for (int number = 1; number <= SIGRTMAX; ++number) {
    struct sigaction action;
    changed += sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
  }
  printf("%d handlers, default: %d\n", changed, signal(SIGTERM, SIG_DFL) == SIG_DFL);
}

void showPending(void (*work)(void)) {
  sigset_t all, now;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, NULL);
  work();
  sigprocmask(SIG_BLOCK, NULL, &now);
  printf("blocked: %d, pending: %d\n", sigismember(&now, SIGURG), sigtimedwait(&all, NULL, &(struct timespec){}));
}

void inWorker(void (*work)(void)) {
  if (fork() == 0) {
    work();
    _exit(0);
  }
  wait(NULL);
}

static jmp_buf landing;

void protect(void (*work)(void)) {
  if (setjmp(landing) == 0)
    work();
}

void fail(void) { longjmp(landing, 1); }

static ucontext_t scheduler, fiber;

void startFiber(void (*work)(void)) {
  static char stack[65536];
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  fiber.uc_link = &scheduler;
  makecontext(&fiber, work, 0);
  swapcontext(&scheduler, &fiber);
}

void yield(void) { swapcontext(&fiber, &scheduler); }
void resume(void) { swapcontext(&scheduler, &fiber); }
