// The program keeps its small stacks, its floating-point state, its one thread and its sleeps, and
// goes on when memory runs out.
// REQUIRES: native
// RUN: %check-program %s -lm -Wl,-z,now --levels 2 --cases fiber,handler,floats,alone,sleeps,memory

#define _GNU_SOURCE
#include "support.h"
#include <fenv.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <ucontext.h>

KEEP void hot(void) { WORK(); }

KEEP void work(void) {
  for (int i = 0; i < 20000000; ++i)
    hot();
}

static void leave(int number) { exit(3); }

KEEP stack_t guardedStack(size_t size) {
  char *pages = mmap(NULL, size + 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(pages, 65536, PROT_NONE);
  return (stack_t){.ss_sp = pages + 65536, .ss_size = size};
}

#define BRANCH(name, next) KEEP void name(int depth) { WORK(); next(depth); WORK(); }
KEEP void leaf(int depth) { WORK(); }
BRANCH(first, leaf) BRANCH(second, first) BRANCH(third, second)

int main(int argc, char **argv) {
  // FIBER: profile
  // FIBER: work/hot 20000000
  if (IS_CASE("fiber")) {
    static ucontext_t scheduler, fiber;
    getcontext(&fiber);
    fiber.uc_stack = guardedStack(2048);
    fiber.uc_link = &scheduler;
    makecontext(&fiber, work, 0);
    swapcontext(&scheduler, &fiber);
  }
  // HANDLER: profile
  // HANDLER: main/leave 1
  if (IS_CASE("handler")) {
    const stack_t stack = guardedStack(SIGSTKSZ < 8192 ? 8192 : SIGSTKSZ);
    sigaltstack(&stack, NULL);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = leave, .sa_flags = SA_ONSTACK}, NULL);
    raise(SIGUSR1);
  }
  // FLOATS: profile
  if (IS_CASE("floats")) {
    printf("%d\n", fetestexcept(FE_ALL_EXCEPT));
    feenableexcept(FE_ALL_EXCEPT);
    work();
    printf("%d %d\n", fetestexcept(FE_ALL_EXCEPT), fegetexcept());
  }
  // ALONE: profile
  if (IS_CASE("alone")) {
    work();
    struct stat tasks;
    stat("/proc/self/task", &tasks);
    printf("%d threads\n", (int)tasks.st_nlink - 2);
  }
  // SLEEPS: profile
  int interrupted = 0;
  for (int round = 0; IS_CASE("sleeps") && round < 1500; ++round) {
    SPIN(0.0002);
    interrupted += ppoll(NULL, 0, &(struct timespec){0, 1000}, NULL) != 0;
  }
  // MEMORY: profile
  // MEMORY: main/{{.*}}leaf 1000
  if (IS_CASE("memory")) {
    setrlimit(RLIMIT_AS, &(struct rlimit){1, 1});
    for (int i = 0; i < 1000; ++i)
      third(i);
  }
  return interrupted;
}
