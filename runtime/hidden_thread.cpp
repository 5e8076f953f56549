#include "runtime/hidden_thread.h"

#include "runtime/system.h"
#include "runtime/thread_state.h"

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <new>

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>

// Present in a program built with a sanitizer, whose interceptors must know every thread.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __sanitizer_set_report_path(const char *);

namespace tickwood::runtime {
namespace {

constexpr std::size_t stackSize = 256 << 10;
/// Room around the variables that we know of, for the C library's other variables and its header.
constexpr std::size_t localsMargin = 64 << 10;

int run(void *work) {
  constexpr std::uint64_t allSignals = ~std::uint64_t{0};
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &allSignals, nullptr, sizeof allSignals);
  systemCall(SYS_prctl, PR_SET_NAME, "tickwood");
  tickwood_thread.isInRuntime = true;
  reinterpret_cast<void (*)()>(work)();
  return 0;
}

std::ptrdiff_t threadOffsetOf(const void *variable) {
  return static_cast<const char *>(variable) - static_cast<char *>(__builtin_thread_pointer());
}

bool startOrdinaryThread(void *work) {
  pthread_t thread{};
  const auto start = [](void *argument) -> void * {
    run(argument);
    return nullptr;
  };
  return pthread_create(&thread, nullptr, start, work) == 0 && pthread_detach(thread) == 0;
}

} // namespace

bool startHiddenThread(void (*work)()) {
  void *argument = reinterpret_cast<void *>(work);
  if (__sanitizer_set_report_path != nullptr)
    return startOrdinaryThread(argument);

  // Thread-local variables lie below the thread pointer on x86-64 and above it on AArch64.
  const std::ptrdiff_t stateOffset = threadOffsetOf(&tickwood_thread);
  const std::size_t farthest = std::max(std::abs(stateOffset), std::abs(threadOffsetOf(&errno)));
  const std::size_t reach = ((farthest / localsMargin) + 2) * localsMargin;
  auto *memory = static_cast<char *>(mapPages(stackSize + (2 * reach)));
  char *threadPointer = memory + stackSize + reach;
#ifdef __x86_64__
  *reinterpret_cast<void **>(threadPointer) = threadPointer;
#endif
  new (threadPointer + stateOffset) ThreadState;
  constexpr int asThread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                           CLONE_SYSVSEM | CLONE_SETTLS;
  return clone(run, memory + stackSize, asThread, argument, nullptr, threadPointer, nullptr) != -1;
}

} // namespace tickwood::runtime
