#include "runtime/sampling/hidden_thread.h"

#include "runtime/hooks/thread_pointer.h"
#include "runtime/os/system.h"
#include "runtime/tree/thread_state.h"

#include <csignal>

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>

// Present in a program built with a sanitizer, whose interceptors must know every thread.
extern "C" [[gnu::weak, gnu::visibility("default")]] void __sanitizer_set_report_path(const char *);

namespace tickwood::runtime {
namespace {

constexpr std::size_t stackSize = 256 << 10;

int run(void *work) {
  constexpr std::uint64_t allSignals = ~std::uint64_t{0};
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &allSignals, nullptr, sizeof allSignals);
  systemCall(SYS_prctl, PR_SET_NAME, "tickwood");
  tickwood_thread.isInRuntime = true;
  reinterpret_cast<void (*)()>(work)();
  return 0;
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

bool isHiddenThreadOrdinary() { return __sanitizer_set_report_path != nullptr; }

bool startHiddenThread(void (*work)()) {
  void *argument = reinterpret_cast<void *>(work);
  if (isHiddenThreadOrdinary())
    return startOrdinaryThread(argument);

  char *stack = static_cast<char *>(mapPages(stackSize));
  constexpr int asThread = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD |
                           CLONE_SYSVSEM | CLONE_SETTLS;
  return clone(run, stack + stackSize, asThread, argument, nullptr, makeThreadPointer(), nullptr) !=
         -1;
}

} // namespace tickwood::runtime
