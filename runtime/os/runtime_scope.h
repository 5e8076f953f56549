#pragma once

#include "runtime/os/clock.h"
#include "runtime/os/pages.h"
#include "runtime/os/relaxed.h"

#include <csignal>
#include <utility>
#include <vector>

// How the runtime does work inside a program without the program noticing. The hooks use this
// before they have saved any vector register, so all of it that they use is inlined.

namespace tickwood::runtime {

struct Guest {
  /// Hooks are ignored meanwhile.
  bool isInRuntime = false;
  /// The thread's destructors have run, so this variable may vanish without further notice.
  bool isEnding = false;
  /// What the outermost RuntimeScope will restore.
  std::uint64_t programsMask = 0;
  /// From when that scope's time counts as the cost of measuring.
  Ticks busySince = 0;
  /// The runtime's stack in this thread, which is also its signal stack unless it has another.
  char *stack = nullptr;
};

[[gnu::visibility("hidden"),
  gnu::tls_model("initial-exec")]] extern constinit thread_local Guest guest;

/// What all threads have spent inside a RuntimeScope.
[[gnu::visibility("hidden")]] extern constinit Relaxed<Ticks> ticksInRuntime;

inline constexpr std::size_t runtimeStackSize = 256 << 10;
/// Left by threads that have ended, since a new one costs more than all the rest of a start.
[[gnu::visibility("hidden")]] extern constinit char *spareStacks[8];

constexpr std::uint64_t signalBit(int signal) { return std::uint64_t{1} << (signal - 1); }

/// The flags and traps of floating-point arithmetic.
struct FloatState {
#ifdef __x86_64__
  std::uint32_t control = 0;
  /// Of the x87 unit, which the C++ library's hash tables use.
  std::uint32_t environment[7]{};

  /// Then masks all traps and rounds to nearest.
  [[gnu::always_inline]] void hold() {
    static constexpr std::uint32_t usual = 0x1f80;
    asm volatile("stmxcsr %0\nldmxcsr %2\nfnstenv %1"
                 : "=m"(control), "=m"(environment)
                 : "m"(usual));
  }
  [[gnu::always_inline]] void restore() const {
    asm volatile("ldmxcsr %0\nfldenv %1" : : "m"(control), "m"(environment));
  }
#else
  std::uint64_t control = 0;
  std::uint64_t status = 0;

  // FPCR and FPSR, by the names that need no floating-point unit.
  [[gnu::always_inline]] void hold() {
    asm volatile("mrs %0, s3_3_c4_c4_0\nmrs %1, s3_3_c4_c4_1\nmsr s3_3_c4_c4_0, xzr"
                 : "=r"(control), "=r"(status));
  }
  [[gnu::always_inline]] void restore() const {
    asm volatile("msr s3_3_c4_c4_0, %0\nmsr s3_3_c4_c4_1, %1" : : "r"(control), "r"(status));
  }
#endif
};

/// Surrounds all work that allocates, locks or computes with floating point. Meanwhile no signal
/// handler runs on this thread and hooks are ignored, and afterwards the program finds errno and
/// its floating-point state as it left them. Scopes may nest.
class RuntimeScope {
public:
  [[gnu::always_inline]] RuntimeScope() : isOutermost(!guest.isInRuntime) {
    if (!isOutermost)
      return;
    savedErrno = errno;
    floats.hold();
    enter();
  }

  RuntimeScope(RuntimeScope &&other) noexcept
      : isOutermost(std::exchange(other.isOutermost, false)), savedErrno(other.savedErrno),
        floats(other.floats) {}

  [[gnu::always_inline]] ~RuntimeScope() {
    if (!isOutermost)
      return;
    leave();
    floats.restore();
    errno = savedErrno;
  }

  /// Runs `wait` with the program's signals, so that it can be interrupted. No lock may be held.
  void interruptibly(const auto &wait) {
    if (isOutermost)
      leave();
    wait();
    if (isOutermost)
      enter();
  }

private:
  [[gnu::always_inline]] void enter() {
    // The kernel kills a process outright for a fault whose signal is blocked.
    constexpr std::uint64_t allButFaults =
        ~(signalBit(SIGSEGV) | signalBit(SIGBUS) | signalBit(SIGILL) | signalBit(SIGFPE) |
          signalBit(SIGTRAP) | signalBit(SIGSYS));
    const std::uint64_t blocked = allButFaults;
    const Ticks start = clock::hasStarted ? clock::now() : 0;
    systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &blocked, &guest.programsMask, sizeof blocked);
    guest.busySince = start;
    guest.isInRuntime = true;
  }

  [[gnu::always_inline]] void leave() const {
    const std::uint64_t mask = guest.programsMask;
    const Ticks start = guest.busySince;
    ticksInRuntime.addBesideOthers(start != 0 ? elapsed(start, clock::now()) : 0);
    guest.isInRuntime = false;
    systemCall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, nullptr, sizeof mask);
  }

  bool isOutermost;
  int savedErrno = 0;
  FloatState floats;
};

/// Appends without a RuntimeScope, unless that needs memory.
template <typename Element> Element &push(std::vector<Element> &list, Element element) {
  if (list.size() == list.capacity()) {
    const RuntimeScope scope;
    list.reserve((2 * list.size()) + 8);
  }
  return list.emplace_back(element);
}

/// Drops the SIGPIPE or SIGXFSZ that the runtime's own failed write has raised. Needs a
/// RuntimeScope.
void discardWriteSignals();

bool usesThreadSanitizer();

/// Null if there is no memory for it. Needs a RuntimeScope.
[[gnu::always_inline]] inline char *runtimeStack() {
  if (guest.stack != nullptr || guest.isEnding)
    return guest.stack;
  for (char *&spare : spareStacks)
    if ((guest.stack = __atomic_exchange_n(&spare, nullptr, __ATOMIC_ACQUIRE)) != nullptr)
      return guest.stack;
  return guest.stack = static_cast<char *>(mapPages(runtimeStackSize));
}

/// As a thread starts, unless it has a signal stack: so that the overflow of its own stack leaves a
/// profile, and samples take none of it.
void lendSignalStack();
/// As a thread ends, from its own stack.
void releaseRuntimeStack();

struct Work {
  void (*run)(const void *);
  const void *data;
};

extern "C" {
/// Returns false if memory ran out.
[[gnu::visibility("hidden")]] bool tickwood_try(const Work &work);
/// Calls `tickwood_try` with all vector registers saved, at `stackTop` unless that is null.
[[gnu::visibility("hidden")]] bool tickwood_try_on_stack(const Work &work, char *stackTop);
}

template <typename Action> [[gnu::always_inline]] inline Work workOf(const Action &action) {
  return {[](const void *data) { (*static_cast<const Action *>(data))(); }, &action};
}

/// For what the program calls: does nothing if the runtime has caused the call, and lets no
/// exception out if memory runs out.
void unlessInRuntime(const auto &action) {
  if (!guest.isInRuntime)
    tickwood_try(workOf(action));
}

/// Runs `action` in a RuntimeScope and on the runtime's stack, since the program's may be a fiber's
/// or a handler's, with a few hundred bytes left. Returns false if memory ran out.
template <typename Action> [[gnu::always_inline]] inline bool inRuntime(const Action &action) {
  const RuntimeScope scope;
  char *stack = runtimeStack();
  const Work work = workOf(action);
  const bool isThere = static_cast<std::size_t>(static_cast<char *>(__builtin_frame_address(0)) -
                                                stack) < runtimeStackSize;
  return tickwood_try_on_stack(work,
                               stack == nullptr || isThere ? nullptr : stack + runtimeStackSize);
}

} // namespace tickwood::runtime
