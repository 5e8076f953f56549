#include "runtime/os/runtime_scope.h"

#include "runtime/os/system.h"
#include "runtime/tree/thread_state.h"

#include <csignal>
#include <ctime>

namespace tickwood::runtime {
namespace {

constexpr std::uint64_t bit(int signal) { return std::uint64_t{1} << (signal - 1); }

/// The kernel kills a process outright for a fault whose signal is blocked.
constexpr std::uint64_t allButFaults =
    ~(bit(SIGSEGV) | bit(SIGBUS) | bit(SIGILL) | bit(SIGFPE) | bit(SIGTRAP) | bit(SIGSYS));

} // namespace

RuntimeScope::RuntimeScope() : savedErrno(errno), isOutermost(!tickwood_thread.isInRuntime) {
  enter();
}

RuntimeScope::~RuntimeScope() {
  leave();
  if (isOutermost)
    errno = savedErrno;
}

void RuntimeScope::enter() {
  if (!isOutermost)
    return;
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &allButFaults, &programsMask, sizeof programsMask);
  tickwood_thread.isInRuntime = true;
}

void RuntimeScope::leave() {
  if (!isOutermost)
    return;
  tickwood_thread.isInRuntime = false;
  systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &programsMask, nullptr, sizeof programsMask);
}

void RuntimeScope::discardWriteSignals() const {
  const std::uint64_t signals = (bit(SIGPIPE) | bit(SIGXFSZ)) & ~programsMask;
  const timespec noWait{};
  while (isOutermost &&
         systemCall(SYS_rt_sigtimedwait, &signals, nullptr, &noWait, sizeof signals) > 0) {
  }
}

} // namespace tickwood::runtime
