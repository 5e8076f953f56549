#include "runtime/lifetime/forks.h"

#include "runtime/os/private_heap.h"
#include "runtime/os/streams.h"
#include "runtime/sources/blocking_calls.h"
#include "runtime/state/job_link.h"
#include "runtime/state/observer.h"
#include "runtime/state/process.h"

#include <memory>

#include <sched.h>

// Newer than some C libraries that the runtime serves.
extern "C" [[gnu::weak, gnu::visibility("default")]] pid_t forkWithoutHandlers() asm("_Fork");

namespace tickwood::runtime {
namespace {

/// Lasts from just before a fork until just after it. Process::outputMutex guards it.
alignas(RuntimeScope) constinit std::byte forkScope[sizeof(RuntimeScope)];

[[gnu::noinline]] void lockForFork() {
  RuntimeScope scope;
  process().outputMutex.lock();
  new (forkScope) RuntimeScope(std::move(scope));
  process().mutex.lock();
  notify(&Observer::beforeFork);
  heapMutex.lock();
}

/// Returns the scope, which the caller ends when it is done.
RuntimeScope unlockAfterFork() {
  heapMutex.unlock();
  notify(&Observer::afterFork);
  process().mutex.unlock();
  RuntimeScope scope = std::move(*std::launder(reinterpret_cast<RuntimeScope *>(forkScope)));
  process().outputMutex.unlock();
  return scope;
}

[[gnu::noinline]] void stayParent() { unlockAfterFork(); }

[[gnu::noinline]] void becomeChild() {
  const RuntimeScope scope = unlockAfterFork();
  inRuntime([] {
    Process &state = process();
    claimMemory();
    abandonStandardStreams();
    state.noteIdentity();
    state.place.isForked = true;
    state.store.becomeChild();
    ticksInRuntime = 0;
    state.records.keepOnlyThisThread(state.options.timing == Timing::Adaptive);
    notify(&Observer::becomeChild);
  });
}

bool canWatchFork() { return !guest.isInRuntime && isOwnProcess(); }

long watched(const auto &fork) {
  if (!canWatchFork())
    return fork();
  lockForFork();
  const long child = fork();
  const int error = errno;
  child == 0 ? becomeChild() : stayParent();
  if (child < 0)
    errno = error;
  return child;
}

int watchedClone(int (*start)(void *), void *stack, int flags, void *argument, void *parentId,
                 void *threadPointer, void *childId) {
  if ((flags & (CLONE_VM | CLONE_SETTLS)) != 0 || start == nullptr || !canWatchFork())
    return clone(start, stack, flags, argument, parentId, threadPointer, childId);
  std::pair work{start, argument};
  const auto startChild = [](void *data) {
    const auto [start, argument] = *static_cast<decltype(work) *>(data);
    becomeChild();
    const int status = start(argument);
    tickwood_process_ending("_exit");
    return status;
  };
  return watched(
      [&] { return clone(startChild, stack, flags, &work, parentId, threadPointer, childId); });
}

bool isFork(long number, long flags, long stack) {
#ifdef SYS_fork
  if (number == SYS_fork)
    return true;
#endif
  return number == SYS_clone && (flags & (CLONE_VM | CLONE_SETTLS)) == 0 && stack == 0;
}

long watchedSyscall(long number, long a, long b, long c, long d, long e, long f) {
  if (number == SYS_futex)
    return timedFutex(a, b, c, d, e, f);
  if (isFork(number, a, b))
    return watched([=] { return syscall(number, a, b, c, d, e, f); });
  if (number == SYS_exit_group || (number == SYS_exit && systemCall(SYS_gettid) == processId()))
    tickwood_process_ending("_exit");
  return syscall(number, a, b, c, d, e, f);
}

} // namespace

extern "C" [[gnu::visibility("default")]] pid_t tickwood__Fork() {
  return watched(forkWithoutHandlers);
}

void watchForks() {
  claimMemory();
  pthread_atfork(lockForFork, stayParent, becomeChild);
}

void addForkRedirections(Redirections &redirections) {
  redirections.insert(
      redirections.end(),
      {{forkWithoutHandlers, tickwood__Fork}, {clone, watchedClone}, {syscall, watchedSyscall}});
}

} // namespace tickwood::runtime
