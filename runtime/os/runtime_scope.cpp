#include "runtime/os/runtime_scope.h"

#include <ctime>
#include <new>

extern "C" [[gnu::weak, gnu::visibility("default")]] void __tsan_init();

namespace tickwood::runtime {

constinit thread_local Guest guest;
constinit Relaxed<Ticks> ticksInRuntime;
constinit char *spareStacks[8]{};

bool usesThreadSanitizer() { return __tsan_init != nullptr; }

void discardWriteSignals() {
  const std::uint64_t signals = (signalBit(SIGPIPE) | signalBit(SIGXFSZ)) & ~guest.programsMask;
  const timespec noWait{};
  while (systemCall(SYS_rt_sigtimedwait, &signals, nullptr, &noWait, sizeof signals) > 0) {
  }
}

void lendSignalStack() {
  stack_t stack{};
  if (runtimeStack() == nullptr || sigaltstack(nullptr, &stack) != 0 ||
      (stack.ss_flags & SS_DISABLE) == 0)
    return;
  stack = {.ss_sp = guest.stack, .ss_size = runtimeStackSize};
  sigaltstack(&stack, nullptr);
}

void releaseRuntimeStack() {
  stack_t stack{};
  const stack_t none{.ss_flags = SS_DISABLE};
  if (guest.stack == nullptr || sigaltstack(nullptr, &stack) != 0 ||
      (stack.ss_sp == guest.stack && sigaltstack(&none, nullptr) != 0))
    return;
  char *left = std::exchange(guest.stack, nullptr);
  // ThreadSanitizer cannot see a hook take a spare one, and would report races on it.
  for (char *&spare : spareStacks)
    if (!usesThreadSanitizer() &&
        (left = __atomic_exchange_n(&spare, left, __ATOMIC_ACQ_REL)) == nullptr)
      return;
  // Through the C library, so that a sanitizer forgets the use of the pages.
  munmap(left, runtimeStackSize);
}

bool tickwood_try(const Work &work) try {
  work.run(work.data);
  return true;
} catch (const std::bad_alloc &) {
  return false;
}

} // namespace tickwood::runtime
