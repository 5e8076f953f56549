#include "runtime/lifetime/fatal_signals.h"

#include "runtime/sampling/background_thread.h"

#include "runtime/os/system.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

namespace tickwood::runtime {
namespace {

using Action = struct sigaction;

struct WatchedSignal {
  int number;
  const char *name;
  bool isFault = false;
  /// What the program believes the action to be, while the kernel has our handler.
  Action programsAction{};
  std::atomic<bool> savesFirst = false;
};

constinit std::array<WatchedSignal, 15> watchedSignals{{{SIGSEGV, "SIGSEGV", true},
                                                        {SIGBUS, "SIGBUS", true},
                                                        {SIGFPE, "SIGFPE", true},
                                                        {SIGILL, "SIGILL", true},
                                                        {SIGTRAP, "SIGTRAP", true},
                                                        {SIGABRT, "SIGABRT"},
                                                        {SIGTERM, "SIGTERM"},
                                                        {SIGINT, "SIGINT"},
                                                        {SIGHUP, "SIGHUP"},
                                                        {SIGQUIT, "SIGQUIT"},
                                                        {SIGPIPE, "SIGPIPE"},
                                                        {SIGALRM, "SIGALRM"},
                                                        {SIGUSR1, "SIGUSR1"},
                                                        {SIGUSR2, "SIGUSR2"},
                                                        {SIGXCPU, "SIGXCPU"}}};

WatchedSignal *watched(int number) {
  auto *found = std::ranges::find(watchedSignals, number, &WatchedSignal::number);
  return found != watchedSignals.end() ? found : nullptr;
}

Action kernelsAction(int number) {
  Action action{};
  sigaction(number, nullptr, &action);
  return action;
}

void handle(int number, siginfo_t *info, void *context);

/// The signal arrives again when the handler returns, so a core dump shows the original place.
void die(int number, siginfo_t *info) {
  const Action standard{};
  sigaction(number, &standard, nullptr);
  const bool faultsAgain = number == SIGSEGV && info != nullptr &&
                           (info->si_code == SEGV_MAPERR || info->si_code == SEGV_ACCERR);
  if (faultsAgain)
    return;
  if (info == nullptr ||
      systemCall(SYS_rt_tgsigqueueinfo, processId(), systemCall(SYS_gettid), number, info) != 0)
    raise(number);
}

void handle(int number, siginfo_t *info, void *context) {
  WatchedSignal &signal = *watched(number);
  const Action action = signal.programsAction;
  if (action.sa_handler == SIG_DFL) {
    saveFromBackground(signal.name);
    // A library that was not instrumented may call us as the handler that it replaced.
    const bool isChained = kernelsAction(number).sa_sigaction != handle;
    if (!isChained || signal.isFault)
      die(number, isChained ? nullptr : info);
    return;
  }
  if (signal.savesFirst.exchange(false))
    saveFromBackground(signal.name);
  if ((action.sa_flags & SA_RESETHAND) != 0)
    signal.programsAction.sa_handler = SIG_DFL;
  if ((action.sa_flags & SA_SIGINFO) != 0)
    action.sa_sigaction(number, info, context);
  else
    action.sa_handler(number);
  // abort() is about to restore the default behind our back.
  if (number == SIGABRT)
    saveFromBackground(signal.name);
}

void standIn(WatchedSignal &signal, const Action &action) {
  signal.programsAction = action;
  Action ours = action;
  ours.sa_sigaction = handle;
  ours.sa_flags = (action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO;
  if (action.sa_handler == SIG_DFL) {
    ours.sa_flags |= SA_ONSTACK | SA_RESTART;
    sigfillset(&ours.sa_mask);
  }
  sigaction(signal.number, &ours, nullptr);
}

/// Stands in wherever the default action applies, or can come to apply without our hearing of it.
void watch(WatchedSignal &signal) {
  const Action action = kernelsAction(signal.number);
  if (action.sa_handler == SIG_IGN || action.sa_sigaction == handle)
    return;
  if (action.sa_handler == SIG_DFL || (action.sa_flags & SA_RESETHAND) != 0 ||
      signal.number == SIGABRT)
    standIn(signal, action);
}

sighandler_t setHandler(sighandler_t (*set)(int, sighandler_t), int number, sighandler_t handler) {
  Action old{};
  old.sa_handler = set(number, handler);
  if (WatchedSignal *signal = watched(number)) {
    if (old.sa_sigaction == handle)
      old = signal->programsAction;
    watch(*signal);
  }
  return old.sa_handler;
}

constexpr std::size_t signalStackSize = (256 << 10) + 1; // Odd, to tell ours from the program's.

/// Spare stacks form a list through their first words.
constinit void *spareSignalStack = nullptr;

} // namespace

void watchFatalSignals() {
  for (WatchedSignal &signal : watchedSignals)
    watch(signal);
}

void precedeFaultHandlers() {
  for (WatchedSignal &signal : watchedSignals) {
    const Action action = kernelsAction(signal.number);
    if ((signal.isFault || signal.number == SIGABRT) && action.sa_handler != SIG_IGN &&
        action.sa_sigaction != handle) {
      signal.savesFirst = true;
      standIn(signal, action);
    }
  }
}

void lendSignalStack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0)
    return;
  if (spareSignalStack == nullptr)
    spareSignalStack = mapPages(signalStackSize);
  stack = {.ss_sp = spareSignalStack, .ss_size = signalStackSize};
  spareSignalStack = *static_cast<void **>(spareSignalStack);
  sigaltstack(&stack, nullptr);
}

void takeBackSignalStack() {
  stack_t stack{};
  const stack_t none{.ss_flags = SS_DISABLE};
  if (sigaltstack(nullptr, &stack) == 0 && stack.ss_size == signalStackSize &&
      sigaltstack(&none, nullptr) == 0)
    *static_cast<void **>(stack.ss_sp) = std::exchange(spareSignalStack, stack.ss_sp);
}

// The plugin sends the program's calls here.
#pragma GCC visibility push(default)
extern "C" {

int tickwood_sigaction(int number, const Action *action, Action *old) {
  const int result = sigaction(number, action, old);
  if (WatchedSignal *signal = result == 0 ? watched(number) : nullptr) {
    if (old != nullptr && old->sa_sigaction == handle)
      *old = signal->programsAction;
    if (action != nullptr)
      watch(*signal);
  }
  return result;
}

sighandler_t tickwood_signal(int number, sighandler_t handler) {
  return setHandler(signal, number, handler);
}

sighandler_t tickwood_sysv_signal(int number, sighandler_t handler) {
  return setHandler(sysv_signal, number, handler);
}

} // extern "C"
#pragma GCC visibility pop

} // namespace tickwood::runtime
