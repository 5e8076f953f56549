#include "runtime/sampling/background_thread.h"

#include "runtime/lifetime/endings.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/sampling/adaptive_timing.h"
#include "runtime/sampling/hidden_thread.h"
#include "runtime/state/process.h"
#include "runtime/trace/lifetime.h"

#include <algorithm>
#include <limits>
#include <mutex>
#include <random>

namespace tickwood::runtime {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double longestSnapshotInterval = 600;
constexpr double longestWaitForSave = 20;

constinit std::atomic<bool> isRunning = false;
constinit std::atomic<bool> mayStop = false;
/// Changes whenever there is something new to do.
constinit std::atomic<std::uint32_t> requests = 0;
constinit std::atomic<Ticks> lastSample = 0;
constinit std::atomic<const char *> requestedEnding = nullptr;
constinit std::atomic<std::uint32_t> savedRequests = 0;

std::uint32_t wake() {
  const std::uint32_t request = ++requests;
  wakeAll(requests);
  return request;
}

/// Snapshots thin out as a run gets older, since every rank writes its own.
double nextSnapshotTime() {
  const auto interval = static_cast<double>(options().snapshotInterval);
  const double age = clock::uptime() - process().uptimeAtStart;
  return interval == 0
             ? never
             : clock::uptime() + std::max(interval, std::min(age / 4, longestSnapshotInterval));
}

/// Returns the shortest pause after which it may run again, which grows with the number of threads.
double sample() {
  constexpr double pausePerThread = 10e-6;
  const std::lock_guard lock(process().mutex);
  const Ticks now = clock::now();
  sampleThreads(elapsed(lastSample.exchange(now), now));
  return pausePerThread * static_cast<double>(process().records.watched().size());
}

void work() {
  std::minstd_rand random(process().pid);
  // Keeps the samples out of step with a periodic program.
  const auto jitter = [&] {
    return 0.5 + (static_cast<double>(random()) / std::minstd_rand::max());
  };
  double snapshotTime = nextSnapshotTime();
  double samplingStart = never;
  while (true) {
    const std::uint32_t request = requests;
    if (mayStop.exchange(false)) {
      isRunning = false;
      // Unless somebody has asked for something since, and found us still running.
      if (requests == request || isRunning.exchange(true))
        return;
    }
    double pause = std::min(snapshotTime - clock::uptime(), tracing::tend());
    if (lastSample != 0) {
      const double shortest = sample();
      samplingStart = std::min(samplingStart, clock::uptime());
      pause = std::min(
          pause, std::max(shortest, samplingInterval(clock::uptime() - samplingStart)) * jitter());
    }
    if (const char *ending = requestedEnding.exchange(nullptr)) {
      saveAbnormalEnding(ending);
    } else if (clock::uptime() >= snapshotTime) {
      saveSnapshot();
      snapshotTime = nextSnapshotTime();
    }
    if (savedRequests.exchange(request) != request)
      wakeAll(savedRequests);
    waitWhileEqual(requests, request, pause);
  }
}

} // namespace

void startBackgroundThread() {
  if (isRunning)
    return;
  const RuntimeScope scope;
  if (!isRunning.exchange(true) && !startHiddenThread(work))
    writeAll(STDERR_FILENO,
             "tickwood: warning: cannot start a thread, so the time of hot functions "
             "goes to their callers, and only a normal exit leaves a profile\n");
}

void wakeBackgroundThread() {
  startBackgroundThread();
  wake();
}

void setBackgroundThreadNeeded(bool isNeeded) {
  if (!isHiddenThreadOrdinary())
    return;
  mayStop = !isNeeded;
  wake();
  if (isNeeded)
    startBackgroundThread();
}

void forgetBackgroundThread() {
  isRunning = false;
  lastSample = 0;
  requestedEnding = nullptr;
}

void startSampling() {
  if (Ticks unset = 0; lastSample == 0 && lastSample.compare_exchange_strong(unset, clock::now()))
    wakeBackgroundThread();
}

void saveFromBackground(const char *ending) {
  // The child of vfork shares its parent's memory, but not its threads.
  if (processId() != process().pid)
    return;
  const RuntimeScope scope;
  startBackgroundThread();
  requestedEnding = ending;
  const std::uint32_t request = wake();
  const double deadline = clock::uptime() + longestWaitForSave;
  for (std::uint32_t saved = savedRequests; saved < request && clock::uptime() < deadline;
       saved = savedRequests)
    waitWhileEqual(savedRequests, saved, deadline - clock::uptime());
}

} // namespace tickwood::runtime
