#include "runtime/sampling/sampler.h"

#include "runtime/sampling/laps.h"
#include "runtime/sampling/samples.h"
#include "runtime/state/process.h"

#include <algorithm>
#include <cstring>

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>

namespace tickwood::runtime {
namespace {

// The timer fires only at the kernel's tick, often 250 times a second, and costs next to nothing.
// A share within 2% needs some 2,500 samples, so for a while the perf clock joins in, where it is
// allowed. It starts late because opening the first one on a machine takes 10 ms.
constexpr std::uint64_t fastFrom = 250'000'000;
constexpr std::uint64_t fastUntil = 2'250'000'000;
constexpr std::uint64_t fastPeriod = 797'000;
constexpr double timerSampleCost = 5e-6;
constexpr double fastSampleCost = 12e-6;

// The kernel's names for the calling thread's time, as its ticks count it.
constexpr clockid_t userAndKernelClock = (~0 * 8) | 4;
constexpr clockid_t userClock = userAndKernelClock | 1;

enum Purpose : int { Sample = 0x7469636b, WakeUp };
constexpr int noTimer = -1;

struct ThreadSampler {
  int timer = noTimer;
  int wakeUpTimer = noTimer;
  /// Keeps the perf clock alive without a descriptor, which the program could see or close.
  void *fastClock = nullptr;
  bool hasTriedFastClock = false;
  std::uint64_t userTime = 0;
  std::uint64_t kernelTime = 0;
  std::uint64_t userTimeAtStart = 0;
  long pageFaults = 0;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadSampler own;
constinit std::array<AddressRange, 3> cLibraries;
constinit std::atomic<double> deliveryCost = 0;

/// Before Linux 5.16 a timer could fire inside a system call, and so make that fail. One on user
/// time never does.
clockid_t timersClock() {
  utsname names{};
  uname(&names);
  return strverscmp(names.release, "5.16") >= 0 ? CLOCK_THREAD_CPUTIME_ID : userClock;
}

int createTimer(clockid_t clock, Purpose purpose) {
  sigevent event{.sigev_value{.sival_int = purpose},
                 .sigev_signo = sampleSignal,
                 .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = systemCall(SYS_gettid);
  int timer = noTimer;
  systemCall(SYS_timer_create, clock, &event, &timer);
  return timer;
}

void setTimer(int timer, timespec period) {
  const itimerspec setting{period, period};
  systemCall(SYS_timer_settime, timer, 0, &setting, nullptr);
}

void startFastClock() {
  own.hasTriedFastClock = true;
  // A filter may kill the process for asking.
  if (systemCall(SYS_prctl, PR_GET_SECCOMP) != 0)
    return;
  perf_event_attr event{
      .type = PERF_TYPE_SOFTWARE, .size = sizeof event, .config = PERF_COUNT_SW_TASK_CLOCK};
  event.sample_period = fastPeriod;
  event.exclude_kernel = event.exclude_hv = 1;
  const long descriptor = systemCall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  if (descriptor < 0)
    return;
  const f_owner_ex owner{F_OWNER_TID, static_cast<pid_t>(systemCall(SYS_gettid))};
  if (systemCall(SYS_fcntl, descriptor, F_SETOWN_EX, &owner) == 0 &&
      systemCall(SYS_fcntl, descriptor, F_SETSIG, sampleSignal) == 0 &&
      systemCall(SYS_fcntl, descriptor, F_SETFL, O_ASYNC) == 0)
    if (const long page = systemCall(SYS_mmap, nullptr, 1, PROT_READ, MAP_SHARED, descriptor, 0);
        page > 0)
      own.fastClock = reinterpret_cast<void *>(page);
  systemCall(SYS_close, descriptor);
  startLap();
}

void stopFastClock() {
  if (own.fastClock != nullptr)
    systemCall(SYS_munmap, std::exchange(own.fastClock, nullptr), 1);
}

/// Returns the seconds in user code and in the kernel since the last call.
std::pair<double, double> readTicks() {
  const std::uint64_t user = clock::nanoseconds(userClock);
  const std::uint64_t kernel = elapsed(user, clock::nanoseconds(userAndKernelClock));
  return {static_cast<double>(elapsed(std::exchange(own.userTime, user), user)) * 1e-9,
          static_cast<double>(elapsed(std::exchange(own.kernelTime, kernel), kernel)) * 1e-9};
}

/// For the thread's latest seconds in the kernel.
Samples::Mode kernelModeFor(double seconds) {
  constexpr double slowestFault = 400e-6; // That of a huge page.
  rusage usage{};
  systemCall(SYS_getrusage, RUSAGE_THREAD, &usage);
  const long faults = usage.ru_minflt + usage.ru_majflt;
  const auto latest = static_cast<double>(faults - std::exchange(own.pageFaults, faults));
  return latest * slowestFault >= seconds ? Samples::Kernel : Samples::KernelWithFewFaults;
}

/// Taking a profile locks the list of libraries, which the C library may be in the middle of.
bool isInCLibrary(const ucontext_t &context) {
  return std::ranges::any_of(cLibraries, [&](const AddressRange &range) {
    return range.contains(instructionOf(context));
  });
}

void sampleAtTick(const ucontext_t &context) {
  const auto [user, kernel] = readTicks();
  if (kernel > 0)
    addSample(context, kernel, kernelModeFor(kernel));
  if (user > 0 && own.fastClock == nullptr)
    addSample(context, user, Samples::User);
  // A hook may be about to do it.
  if (tickwood_thread.position.top->path != nullptr)
    endLap();
  const std::uint64_t age = own.userTime - own.userTimeAtStart;
  if (age >= fastUntil)
    stopFastClock();
  else if (age >= fastFrom && !own.hasTriedFastClock)
    startFastClock();
}

struct Sampler final : Observer {
  void threadStarted() override {
    if (options().timing != Timing::Off) {
      readTicks();
      own.userTimeAtStart = own.userTime;
      startLap();
    }
    static constinit std::atomic<clockid_t> chosen = 0;
    if (chosen == 0)
      chosen = timersClock();
    own.timer = createTimer(chosen, Sample);
    setTimer(own.timer, {.tv_nsec = 500'000});
  }

  void threadEnding() override {
    for (const int timer : {own.timer, own.wakeUpTimer})
      if (timer != noTimer)
        systemCall(SYS_timer_delete, timer);
    stopFastClock();
    own = {};
  }

  void becomeChild() override {
    deliveryCost = 0;
    if (std::exchange(own, {}).timer != noTimer)
      threadStarted();
  }
};

} // namespace

Observer &sampler() {
  const auto extentAt = [](auto *address) {
    const LoadedObject object = objectAt(reinterpret_cast<const void *>(address));
    return object.name.empty() ? AddressRange() : object.extent();
  };
  cLibraries = {extentAt(dl_iterate_phdr), extentAt(pthread_mutex_timedlock),
                extentAt(reinterpret_cast<char *>(getauxval(AT_BASE)))};
  static constinit Sampler instance;
  return instance;
}

bool takeSample(const siginfo_t &info, const void *context) {
  const bool isFast = info.si_code == POLL_IN && own.hasTriedFastClock;
  const int purpose = info.si_code == SI_TIMER ? info.si_value.sival_int : 0;
  if (!isFast && purpose != Sample && purpose != WakeUp)
    return false;
  if (guest.isInRuntime || own.timer == noTimer)
    return true;
  inRuntime([&] {
    const auto &interrupted = *static_cast<const ucontext_t *>(context);
    deliveryCost += isFast ? fastSampleCost : timerSampleCost;
    if (isFast)
      addSample(interrupted, fastPeriod * 1e-9, Samples::User);
    else if (purpose == Sample && options().timing != Timing::Off)
      sampleAtTick(interrupted);
    if (purpose == WakeUp || (!isFast && !isInCLibrary(interrupted)))
      tick();
  });
  return true;
}

double costOfSamples() { return deliveryCost; }

void setWakeUps(bool isOn) {
  if (tickwood_thread.number != 0 || own.timer == noTimer || options().snapshotInterval == 0)
    return;
  if (own.wakeUpTimer == noTimer)
    own.wakeUpTimer = createTimer(CLOCK_MONOTONIC, WakeUp);
  constexpr std::uint64_t longestPause = 10;
  setTimer(own.wakeUpTimer, {.tv_sec = static_cast<time_t>(
                                 isOn ? std::min(options().snapshotInterval, longestPause) : 0)});
}

} // namespace tickwood::runtime
