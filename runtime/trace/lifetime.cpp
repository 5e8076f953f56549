#include "runtime/trace/lifetime.h"

#include "runtime/state/process.h"
#include "runtime/trace/events.h"
#include "runtime/trace/recorder.h"
#include "runtime/tree/copy_counts.h"

#include <fmt/format.h>

#include <algorithm>

#include <sys/resource.h>

namespace tickwood::runtime::tracing {
namespace {

using trace::Gauge;

constexpr double saveInterval = 0.5;

/// Process::mutex guards it.
struct Gauges {
  Buffer *buffer = nullptr;
  std::array<std::uint64_t, static_cast<std::size_t>(Gauge::Last) + 1> values{};
};

constinit Gauges gauges;

std::uint64_t flopsSoFar() {
  std::uint64_t flops = 0;
  for (ThreadRecord *record : process().records.all()) {
    const std::lock_guard lock(record->tree.mutex);
    for (const LivePath &path : record->tree.paths())
      if (path.counters != nullptr)
        flops += (*path.counters)[static_cast<std::size_t>(Counter::Flops)];
    forEachCopyCount(record->tree,
                     [&](CopyPlace /*place*/, abi::Quantity quantity, std::int64_t amount) {
                       flops += quantity == abi::Quantity::Flops ? amount : 0;
                     });
  }
  return flops;
}

/// The present figure is only in /proc, and opening files this often could upset the program.
std::uint64_t peakMemory() {
  rusage usage{};
  systemCall(SYS_getrusage, RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::uint64_t{1024};
}

void sampleGauges() {
  if (!tickwood_traces_calls)
    return;
  const std::lock_guard lock(process().mutex);
  if (gauges.buffer == nullptr)
    withRecorder([](Recorder &recorder) { gauges.buffer = &recorder.addBuffer(0); });
  const decltype(gauges.values) values{
      peakMemory(), static_cast<std::uint64_t>(std::max<std::int64_t>(Process::liveHeapBytes, 0)),
      flopsSoFar()};
  for (std::size_t gauge = 0; gauge < values.size(); ++gauge)
    if (std::exchange(gauges.values[gauge], values[gauge]) != values[gauge])
      recordIn(*gauges.buffer, trace::EventKind::Sample, std::array{gauge, values[gauge]});
}

/// Samples the counters, and saves the buffers every so often, for a run that is killed.
void tend(double idleSeconds) {
  static constinit double sampleTime = 0;
  static constinit double saveTime = 0;
  if (recorder == nullptr)
    return;
  const double now = clock::uptime();
  if (now >= sampleTime) {
    sampleGauges();
    // A thousand samples show a run of any length, and a large tree must not make them costly.
    const double cost = clock::uptime() - now;
    const double least = tickwood_traces_calls ? 0.005 : saveInterval;
    sampleTime = now + std::max(std::clamp(now / 1000, least, saveInterval), 200 * cost);
  }
  if (saveTime == 0)
    saveTime = now + saveInterval;
  if (now + idleSeconds >= saveTime) {
    withRecorder([](Recorder &recorder) { recorder.saveAll(); });
    saveTime = now + saveInterval;
  }
}

/// An empty `ending` is a normal exit, after which nothing more is written.
std::string save(std::string_view ending) {
  if (recorder == nullptr)
    return "";
  sampleGauges();
  std::string stopCause;
  withRecorder([&](Recorder &recorder) {
    recorder.saveEnding(ending);
    if (ending.empty())
      recorder.close();
    stopCause = recorder.stopCause();
  });
  return describe(stopCause.empty() ? 0 : 1, 1, stopCause, recorder.load()->hasCountedOnly);
}

struct Tracer final : Observer {
  void functionAdded(FunctionIndex index, const Function &function, bool isMark) override {
    if (!tickwood_traces_calls)
      return;
    trace::TracedFunction traced{index + 1, function, isMark};
    traced.function.hidden |= index == unnamedFunction;
    withRecorder([&](Recorder &recorder) { recorder.define(traced.definition()); });
  }

  void recordCreated(ThreadRecord &record) override {
    if (tickwood_traces_calls)
      withRecorder([&](Recorder &recorder) {
        record.events = &recorder.addBuffer(record.threadNumber + 1);
      });
  }

  void recordRecycled(ThreadRecord &record) override {
    setPaused(record, false);
    emit(record, trace::EventKind::Gap);
  }

  void beforeFork() override {
    if (Recorder *current = recorder) {
      current->mutex.lock();
      // So that the child finds its parent's.
      if (current->mergedFile.empty())
        current->store.directory();
    }
  }

  void afterFork() override {
    if (Recorder *current = recorder)
      current->mutex.unlock();
  }

  void becomeChild() override {
    withRecorder([](Recorder &recorder) { recorder.becomeChild(); });
    gauges.values = {};
    for (ThreadRecord *record : process().records.all())
      restate(*record,
              record == tickwood_thread.record() ? tickwood_thread.position : record->parked);
  }

  void tick(double idleSeconds) override { tend(idleSeconds); }
  void collect(Profile &profile) override { profile.run.trace = location(); }
  void finishJob(const RankTree &ranks, std::string &lines) override {
    lines += tracing::finishJob(ranks);
  }
  void end(const Profile &profile, std::string &lines) override {
    lines += save(profile.processes.front().ending);
  }
};

} // namespace

std::string location() {
  std::string path;
  withRecorder([&](Recorder &recorder) {
    path = recorder.mergedFile.empty() ? recorder.store.directory() : recorder.mergedFile;
  });
  return path;
}

std::string describe(std::uint64_t stoppedRanks, std::uint32_t ranks, const std::string &stopCause,
                     bool hasCountedOnly) {
  std::string text = fmt::format("Timeline: {} (convert it with 'tickwood trace')\n", location());
  if (stoppedRanks > 0)
    text += fmt::format("  It ends early{}: {}.\n",
                        ranks > 1 ? fmt::format(" on {} of {} ranks", stoppedRanks, ranks) : "",
                        stopCause);
  if (hasCountedOnly)
    text += "  It lacks the calls that were only counted; TICKWOOD_TIMING=exact keeps them.\n";
  return text;
}

bool servesOnlyMpe() { return recorder != nullptr && !tickwood_traces_calls; }

Observer &start() {
  static constinit Tracer tracer;
  if (options().trace) {
    recorder = new Recorder;
    tickwood_traces_calls = true;
    for (FunctionIndex index = 0; const Function &placeholder : process().functions.inUse())
      tracer.functionAdded(index++, placeholder, /*isMark=*/false);
  }
  return tracer;
}

} // namespace tickwood::runtime::tracing
