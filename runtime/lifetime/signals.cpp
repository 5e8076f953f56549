#include "runtime/lifetime/signals.h"

#include "runtime/lifetime/endings.h"
#include "runtime/sampling/sampler.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

namespace tickwood::runtime {
namespace {

using Action = struct sigaction;

struct SignalState {
  /// What the program believes the action to be, while the kernel has our handler.
  Action programsAction{};
  std::atomic<bool> savesFirst = false;
  /// The program's handler runs on a signal stack, which may have no room for a sample on top.
  bool blocksSamples = false;
};

constinit std::array<SignalState, NSIG> signals{};

[[gnu::tls_model("initial-exec")]] constinit thread_local bool believesSamplesBlocked = false;

#define NAMED(signal) std::pair<int, const char *>(signal, #signal)
constexpr std::array killingSignals{
    NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT),   NAMED(SIGILL),  NAMED(SIGTRAP),
    NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),    NAMED(SIGUSR1), NAMED(SIGSEGV),
    NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM),   NAMED(SIGTERM), NAMED(SIGSTKFLT),
    NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGVTALRM), NAMED(SIGPROF), NAMED(SIGIO),
    NAMED(SIGPWR),  NAMED(SIGSYS)};

/// Null for a real-time signal, and for one that does not kill.
const char *classicNameOf(int number) {
  const auto *found =
      std::ranges::find(killingSignals, number, [](const auto &entry) { return entry.first; });
  return found != killingSignals.end() ? found->second : nullptr;
}

bool kills(int number) {
  return classicNameOf(number) != nullptr || (number >= SIGRTMIN && number <= SIGRTMAX);
}

bool isFault(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
         number == SIGTRAP;
}

bool isHandler(const Action &action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

Action kernelsAction(int number) {
  Action action{};
  sigaction(number, nullptr, &action);
  return action;
}

void saveBefore(int number) {
  // A fault of the runtime's own may have left its locks held.
  if (!guest.isInRuntime)
    inRuntime([=] {
      const char *name = classicNameOf(number);
      saveAbnormalEnding(name != nullptr ? name : fmt::format("SIGRTMIN+{}", number - SIGRTMIN));
    });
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

[[gnu::noinline]] void actByDefault(int number, siginfo_t *info) {
  saveBefore(number);
  // Code that has asked the kernel itself may call us as the handler that it replaced.
  const bool isChained = kernelsAction(number).sa_sigaction != handle;
  if (!isChained || isFault(number))
    die(number, isChained ? nullptr : info);
}

void handle(int number, siginfo_t *info, void *context) {
  SignalState &signal = signals[number];
  const Action &action = signal.programsAction;
  if (number == sampleSignal && (takeSample(*info, context) || !isHandler(action)))
    return;
  if (action.sa_handler == SIG_DFL) {
    actByDefault(number, info);
    return;
  }
  const auto handler = action.sa_sigaction;
  if (signal.savesFirst.exchange(false))
    saveBefore(number);
  if ((action.sa_flags & SA_RESETHAND) != 0)
    signal.programsAction.sa_handler = SIG_DFL;
  handler(number, info, context);
  // abort() is about to restore the default behind our back.
  if (number == SIGABRT)
    saveBefore(number);
}

void standIn(int number, const Action &action) {
  signals[number].programsAction = action;
  Action ours = action;
  ours.sa_sigaction = handle;
  ours.sa_flags = (action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO;
  if (!isHandler(action))
    ours.sa_flags |= SA_RESTART;
  if (!isHandler(action) || number == sampleSignal) {
    ours.sa_flags |= SA_ONSTACK;
    // With the C library's own, so that no thread is cancelled in there.
    std::memset(&ours.sa_mask, 0xff, sizeof ours.sa_mask);
  }
  sigaction(number, &ours, nullptr);
}

/// Stands in wherever the default action applies, or can come to apply without our hearing of it.
void watch(int number) {
  Action action = kernelsAction(number);
  if (action.sa_sigaction == handle)
    return;
  signals[number].blocksSamples = number != sampleSignal && isHandler(action) &&
                                  (action.sa_flags & SA_ONSTACK) != 0 &&
                                  sigismember(&action.sa_mask, sampleSignal) == 0;
  if (signals[number].blocksSamples)
    sigaddset(&action.sa_mask, sampleSignal);
  const bool mayKill =
      action.sa_handler == SIG_DFL ||
      (isHandler(action) && ((action.sa_flags & SA_RESETHAND) != 0 || number == SIGABRT));
  if (number == sampleSignal || (kills(number) && mayKill))
    standIn(number, action);
  else if (signals[number].blocksSamples)
    sigaction(number, &action, nullptr);
}

/// `change` calls the C library, and returns whether that worked.
[[gnu::noinline]] void changeAction(int number, Action *old, bool isNew, const auto &change) {
  int error = 0;
  {
    const RuntimeScope scope;
    if (!change()) {
      error = errno;
    } else {
      if (old != nullptr && old->sa_sigaction == handle)
        *old = signals[number].programsAction;
      if (old != nullptr && signals[number].blocksSamples)
        sigdelset(&old->sa_mask, sampleSignal);
      if (isNew && isOwnProcess())
        watch(number);
    }
  }
  if (error != 0)
    errno = error;
}

sighandler_t setHandler(sighandler_t (*set)(int, sighandler_t), int number, sighandler_t handler) {
  Action old{};
  changeAction(number, &old, /*isNew=*/true,
               [&] { return (old.sa_handler = set(number, handler)) != SIG_ERR; });
  return old.sa_handler;
}

bool programTakesSampleSignal() { return isHandler(signals[sampleSignal].programsAction); }

/// A blocked sample would stay pending, for the program's sigwait or signalfd to find.
int changeMask(int (*change)(int, const sigset_t *, sigset_t *), int how, const sigset_t *set,
               sigset_t *old) {
  const bool believed = believesSamplesBlocked;
  const bool isNamed = set != nullptr && sigismember(set, sampleSignal) == 1;
  const bool isKeptOpen = isNamed && how != SIG_UNBLOCK && !programTakesSampleSignal();
  sigset_t others;
  if (isKeptOpen) {
    others = *set;
    sigdelset(&others, sampleSignal);
  }
  const int result = change(how, isKeptOpen ? &others : set, old);
  if (result == 0 && old != nullptr && believed)
    sigaddset(old, sampleSignal);
  if (result == 0 && set != nullptr && (isNamed || how == SIG_SETMASK))
    believesSamplesBlocked = isKeptOpen;
  return result;
}

struct SignalWatcher final : Observer {
  void threadStarted() override {
    if ((guest.programsMask & signalBit(sampleSignal)) == 0 || programTakesSampleSignal())
      return;
    believesSamplesBlocked = true;
    guest.programsMask &= ~signalBit(sampleSignal);
  }
};

} // namespace

Observer &watchSignals() {
  for (int number = 1; number <= SIGRTMAX; ++number)
    if (kills(number) || number == sampleSignal)
      watch(number);
  static constinit SignalWatcher instance;
  return instance;
}

void precedeFaultHandlers() {
  for (const auto &[number, name] : killingSignals)
    if (const Action action = kernelsAction(number); (isFault(number) || number == SIGABRT) &&
                                                     action.sa_handler != SIG_IGN &&
                                                     action.sa_sigaction != handle) {
      signals[number].savesFirst = true;
      standIn(number, action);
    }
}

#pragma GCC visibility push(default)
extern "C" {

int tickwood_sigaction(int number, const Action *action, Action *old) {
  int result = 0;
  changeAction(number, old, action != nullptr,
               [&] { return (result = sigaction(number, action, old)) == 0; });
  return result;
}

sighandler_t tickwood_signal(int number, sighandler_t handler) {
  return setHandler(signal, number, handler);
}
sighandler_t tickwood___sysv_signal(int number, sighandler_t handler) {
  return setHandler(sysv_signal, number, handler);
}
int tickwood_sigprocmask(int how, const sigset_t *set, sigset_t *old) {
  return changeMask(sigprocmask, how, set, old);
}
int tickwood_pthread_sigmask(int how, const sigset_t *set, sigset_t *old) {
  return changeMask(pthread_sigmask, how, set, old);
}

} // extern "C"
#pragma GCC visibility pop

void addSignalRedirections(Redirections &redirections) {
  redirections.insert(redirections.end(),
                      {{static_cast<decltype(&tickwood_sigaction)>(sigaction), tickwood_sigaction},
                       {signal, tickwood_signal},
                       {sysv_signal, tickwood___sysv_signal},
                       {sigprocmask, tickwood_sigprocmask},
                       {pthread_sigmask, tickwood_pthread_sigmask}});
}

} // namespace tickwood::runtime
