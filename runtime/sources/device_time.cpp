#include "runtime/sources/device_time.h"

#include "common/model/kernels.h"
#include "common/text/demangling.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/sources/device_link.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"
#include "runtime/trace/recorder.h"

#include <fmt/format.h>

#include <ranges>

namespace tickwood::runtime {
namespace {

struct DeviceLaunch {
  Relaxed<std::uint32_t> number;
  Relaxed<std::uint32_t> thread;
  Relaxed<const LivePath *> path;
};

/// By number, which wraps. Far more than a device and its buffers of records hold.
using DeviceLaunches = std::array<DeviceLaunch, 1 << 18>;
constinit std::atomic<DeviceLaunches *> deviceLaunches = nullptr;

/// `void ns::scale<int>(float*)` reads `ns::scale<int> [GPU]`.
std::string deviceRowName(const char *symbol) {
  std::string name = demangledName(symbol).value_or(symbol);
  if (constexpr std::string_view returnType = "void "; name.starts_with(returnType))
    name.erase(0, returnType.size());
  return name.append(deviceTag);
}

/// Process::mutex guards it.
class DeviceLedger {
public:
  void add(const DeviceActivity &activity, const auto &ticksOf) {
    const Routine &routine = routineOf(activity.name);
    Place place{0, nullptr, routine.function};
    if (const DeviceLaunches *launches = deviceLaunches)
      if (const DeviceLaunch &launch = (*launches)[activity.launch % launches->size()];
          launch.number == activity.launch)
        place = {launch.thread, launch.path, routine.function};
    if (routine.isOff || isPaused(std::get<1>(place)))
      return;
    Sum &sum = sums[place];
    ++sum.count;
    sum.nanoseconds += elapsed(activity.start, activity.end);
    sum.bytes += activity.bytes;
    if (!tickwood_traces_calls)
      return;
    tracing::Buffer &lane = laneOf({activity.device, activity.queue});
    for (const bool isStart : {true, false}) {
      if (lane.isFull())
        tracing::withRecorder([&](tracing::Recorder &recorder) { recorder.makeRoom(lane); });
      if (isStart)
        lane.enter(ticksOf(activity.start), routine.traceKey());
      else
        lane.exit(ticksOf(activity.end));
    }
  }

  void addTo(Profile &profile) const {
    std::vector<ThreadDetail> &threads = profile.processes.front().threads;
    for (const auto &[place, sum] : sums) {
      const auto &[number, path, function] = place;
      const auto thread = std::ranges::find(threads, number, &ThreadDetail::number);
      if (thread == threads.end())
        continue;
      Metrics metrics{.calls = sum.count, .timed{.count = sum.count}};
      metrics.counters.add(Counter::GpuTime, static_cast<double>(sum.nanoseconds) * 1e-9);
      metrics.counters.add(Counter::CopiedBytes, static_cast<double>(sum.bytes));
      thread->tree.add(placeIn(thread->tree, path), function, metrics);
    }
    if (lost != 0)
      profile.run.addNote(fmt::format(
          "GPU kernels and copies without a time, being unfinished or dropped by CUPTI: {}.",
          lost));
    // CUPTI cannot be asked for its latest records from a signal handler.
    if (deviceLaunches != nullptr && !profile.processes.front().ending.empty())
      profile.run.addNote("The run did not end normally, so up to a few thousand of its latest GPU "
                          "kernels and copies are missing.");
    if (!whyUnmeasured.empty())
      profile.run.addNote(fmt::format("GPU time was not measured: {}.", whyUnmeasured));
  }

  void clear() {
    sums.clear();
    lost = 0;
  }

  std::uint64_t lost = 0;
  std::string whyUnmeasured;

private:
  /// The launch's thread and path, and the kernel.
  using Place = std::tuple<std::uint32_t, const LivePath *, FunctionIndex>;

  struct Sum {
    std::uint64_t count = 0;
    std::uint64_t nanoseconds = 0;
    std::uint64_t bytes = 0;
  };

  static PathIndex placeIn(CallTree &tree, const LivePath *path) {
    std::vector<FunctionIndex> functions;
    for (; path != nullptr && path->parent != nullptr; path = path->parent)
      if (path->routine->hasRow())
        functions.push_back(path->routine->function);
    PathIndex place = rootPath;
    for (const FunctionIndex function : functions | std::views::reverse)
      place = tree.child(place, function);
    return place;
  }

  const Routine &routineOf(const char *symbol) {
    auto known = routines.find(symbol);
    if (known == routines.end())
      known = routines
                  .emplace(symbol, &process().functions.scopeNamed(FunctionKind::Kernel,
                                                                   deviceRowName(symbol)))
                  .first;
    return *known->second;
  }

  tracing::Buffer &laneOf(trace::DeviceQueue queue) {
    tracing::Buffer *&lane = lanes[queue.asThread()];
    if (lane == nullptr)
      tracing::withRecorder(
          [&](tracing::Recorder &recorder) { lane = &recorder.addBuffer(queue.asThread()); });
    return *lane;
  }

  std::map<Place, Sum> sums;
  std::map<std::string, const Routine *, std::less<>> routines;
  std::map<std::uint32_t, tracing::Buffer *> lanes;
};

DeviceLedger &deviceLedger() {
  static auto *ledger = new DeviceLedger;
  return *ledger;
}

struct DeviceTime final : Observer {
  void collect(Profile &profile) override { deviceLedger().addTo(profile); }
  void becomeChild() override { deviceLedger().clear(); }
};

} // namespace

Observer &deviceTime() {
  static constinit DeviceTime instance;
  return instance;
}

extern "C" {

void tickwood_device_launch(std::uint32_t launch) {
  unlessInRuntime([=] {
    if (deviceLaunches == nullptr)
      withProcess([](Process & /*state*/) {
        if (deviceLaunches == nullptr)
          deviceLaunches = static_cast<DeviceLaunches *>(mapPages(sizeof(DeviceLaunches)));
      });
    DeviceLaunches *launches = deviceLaunches;
    const LivePath *path = currentPath();
    if (launches == nullptr || path == nullptr)
      return;
    DeviceLaunch &entry = (*launches)[launch % launches->size()];
    entry.thread = tickwood_thread.record()->threadNumber;
    entry.path = path;
    entry.number = launch;
  });
}

void tickwood_device_report(const DeviceActivity *activities, std::size_t count, std::uint64_t now,
                            std::uint64_t lost) {
  const Ticks ticksNow = clock::now();
  withProcess([&](Process & /*state*/) {
    const double ticksPerNanosecond = 1e-9 / clock::secondsPerTick();
    const auto ticksOf = [&](std::uint64_t time) {
      return elapsed(
          static_cast<Ticks>(static_cast<double>(elapsed(time, now)) * ticksPerNanosecond),
          ticksNow);
    };
    // A lane's events must be in order.
    std::vector sorted(activities, activities + count);
    std::ranges::sort(sorted, {}, &DeviceActivity::start);
    for (const DeviceActivity &activity : sorted)
      deviceLedger().add(activity, ticksOf);
    deviceLedger().lost += lost;
  });
}

void tickwood_device_unmeasured(const char *cause) {
  withProcess([&](Process & /*state*/) { deviceLedger().whyUnmeasured = cause; });
}

} // extern "C"
} // namespace tickwood::runtime
