#include "runtime/output/collection.h"

#include "runtime/sampling/adaptive_timing.h"
#include "runtime/sources/objects.h"
#include "runtime/state/process.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <numeric>

#include <fcntl.h>

namespace tickwood::runtime {
namespace {

Counters countersOf(const LivePath &path) {
  Counters counters;
  for (std::size_t index = 0; path.counters != nullptr && index < counterCount; ++index)
    counters.add(static_cast<Counter>(index), static_cast<double>((*path.counters)[index]));
  counters.add(Counter::Flops, static_cast<double>(path.flops));
  return counters;
}

/// Not getrusage's figure, which can be that of the program that ran before an exec.
double peakResidentBytes() {
  constexpr std::string_view label = "VmHWM:";
  const std::string status = File("/proc/self/status", O_RDONLY).readStart();
  const std::size_t digits = status.find_first_of("0123456789", status.find(label));
  std::uint64_t kibibytes = 0;
  if (digits != std::string::npos)
    std::from_chars(&status[digits], &status[status.size()], kibibytes);
  return static_cast<double>(kibibytes) * 1024;
}

std::vector<PeerTraffic> sendsOf(const RecordPool &records) {
  std::map<std::uint32_t, PeerTraffic> byRank;
  for (ThreadRecord *record : records.all()) {
    const std::lock_guard lock(record->tree.mutex);
    for (const auto &[rank, traffic] : record->sends) {
      PeerTraffic &sum = byRank[rank];
      sum = {.rank = rank,
             .messages = sum.messages + traffic.messages,
             .bytes = sum.bytes + traffic.bytes};
    }
  }
  std::vector<PeerTraffic> sends;
  sends.reserve(byRank.size());
  for (const auto &[rank, traffic] : byRank)
    sends.push_back(traffic);
  return sends;
}

/// Turns one record into a call tree.
class RecordReader {
public:
  RecordReader(ThreadRecord &record, double secondsPerTick)
      : record(record), lock(record.tree.mutex), secondsPerTick(secondsPerTick),
        places(record.tree.paths().size(), rootPath) {}

  CallTree read(FunctionIndex functionCount) && {
    readPaths();
    readOpenFrames(record.watched != nullptr ? *record.watched : record.parked);
    shareOutSamples();
    for (PathIndex index = 1; index < tree.size(); ++index) {
      // A forked child finishes calls that its parent counted.
      Metrics &metrics = tree.metrics(index);
      if (metrics.calls == 0)
        metrics.timed = {};
      metrics.timed.count = std::min(metrics.timed.count, metrics.calls);
    }
    if (!sawOffPath)
      return std::move(tree);
    std::vector<FunctionIndex> functionMap(functionCount);
    std::iota(functionMap.begin(), functionMap.end(), 0);
    functionMap[FunctionRegistry::indexOf(offKey)] = noFunction;
    CallTree folded;
    folded.merge(tree, functionMap);
    return folded;
  }

private:
  double seconds(Ticks ticks) const { return static_cast<double>(ticks) * secondsPerTick; }

  /// Null for the root, during a pause, and for a path that a fiber has brought from another
  /// thread.
  Metrics *metricsOf(const LivePath *path) {
    return record.tree.owns(path) && places[path->index] != rootPath
               ? &tree.metrics(places[path->index])
               : nullptr;
  }

  /// Leaves out the paths that a forked child has inherited and never used.
  std::vector<bool> usedPaths(const ThreadPosition &position) {
    const auto &paths = record.tree.paths();
    std::vector<bool> isUsed(paths.size());
    if (const LivePath *cursor = position.cursor->path; record.tree.owns(cursor))
      isUsed[cursor->index] = true;
    for (const auto &[pair, samples] : record.samples)
      if (record.tree.owns(pair.second))
        isUsed[pair.second->index] = true;
    for (std::size_t index = paths.size() - 1; index > 0; --index)
      if (const LivePath &path = paths[index];
          isUsed[index] || callsOf(path) + path.timed.count > 0)
        isUsed[index] = isUsed[path.parent->index] = true;
    return isUsed;
  }

  void readPaths() {
    const std::vector<bool> isUsed =
        usedPaths(record.watched != nullptr ? *record.watched : record.parked);
    tree.reserve(places.size());
    for (const LivePath &path : record.tree.paths()) {
      if (path.parent == nullptr || !isUsed[path.index] || path.key == pausedKey ||
          (path.parent->parent != nullptr && places[path.parent->index] == rootPath))
        continue;
      sawOffPath |= path.key == offKey;
      places[path.index] =
          tree.child(places[path.parent->index], FunctionRegistry::indexOf(path.key));
      *metricsOf(&path) += {.calls = callsOf(path),
                            .self = seconds(path.timed.self),
                            .timed = durationsOf(path.timed, secondsPerTick),
                            .counters = countersOf(path)};
      // A scope has no frame that would say how long it has been open, but its time is not sampled.
      if (path.isManual)
        metricsOf(&path)->timed.count = path.calls;
    }
  }

  void readOpenFrames(const ThreadPosition &position) {
    if (Metrics *innermost = record.watched != nullptr ? metricsOf(position.cursor->path) : nullptr)
      ++innermost->openFrames;
    const Ticks now = record.parkedSince != 0 ? record.parkedSince : clock::now();
    Ticks openBelow = 0;
    for (const TimedFrame *frame = position.top; frame != nullptr; frame = frame->outer) {
      const LivePath *path = frame->path;
      if (path == nullptr)
        continue;
      const Ticks duration = elapsed(frame->start, now);
      const double soFar = seconds(duration);
      if (Metrics *metrics = metricsOf(path))
        *metrics += {
            .self = seconds(elapsed(frame->timedBelow + openBelow, duration)),
            .timed{.count = frame->isOverlay ? 0U : 1U, .mean = soFar, .min = soFar, .max = soFar}};
      openBelow = duration;
    }
  }

  /// Moves sampled time from each timed path to the counted-only paths below it. A timed path gives
  /// no more than it has, so its total stays as measured.
  void shareOutSamples() {
    std::map<const LivePath *, double> claims;
    for (const auto &[pair, samples] : record.samples)
      claims[pair.first] += seconds(samples.ticks);
    std::map<const LivePath *, double> granted;
    for (const auto &[timed, claim] : claims) {
      Metrics *giver = metricsOf(timed);
      const double given = giver != nullptr ? std::min(claim, giver->self) : claim;
      granted[timed] = claim > 0 ? given / claim : 0;
      if (giver != nullptr)
        giver->self -= given;
    }
    for (const auto &[pair, samples] : record.samples) {
      const auto [timed, counted] = pair;
      Metrics *taker = metricsOf(metricsOf(counted) != nullptr ? counted : timed);
      if (taker != nullptr)
        *taker += {.self = seconds(samples.ticks) * granted[timed],
                   .variance = samples.squares * secondsPerTick * secondsPerTick};
    }
    // Even a path that no sample met may have had the time between two.
    const double interval = samplingInterval(clock::uptime());
    for (const LivePath &path : record.tree.paths())
      if (Metrics *metrics = path.wasCountedOnly ? metricsOf(&path) : nullptr)
        metrics->variance = std::max(metrics->variance, interval * interval / 4);
  }

  ThreadRecord &record;
  std::lock_guard<Mutex> lock;
  double secondsPerTick;
  std::vector<PathIndex> places;
  CallTree tree;
  bool sawOffPath = false;
};

} // namespace

Profile collectProfile(std::string_view ending) {
  Process &state = process();
  const std::lock_guard lock(state.mutex);
  const double peakMemory = peakResidentBytes();
  Profile profile{.run = state.run, .functions = state.functions.all()};
  profile.run.clockResolution = clock::secondsPerTick();
  profile.run.timedCallCost = clock::timedCallCost();
  profile.run.unmatchedRules = state.filterUsage.unmatchedRules();
  std::ranges::move(state.functions.unmatchedRunRules(profile.functions),
                    std::back_inserter(profile.run.unmatchedRules));
  profile.run.jobSize = state.place.size;
  // An ending thread's calls are timed in any mode.
  const double secondsPerTick =
      state.options.timing == Timing::Off ? 0 : profile.run.clockResolution;

  std::map<std::uint32_t, CallTree> trees;
  for (ThreadRecord *record : state.records.all()) {
    CallTree tree = RecordReader(*record, secondsPerTick).read(profile.functions.size());
    if (const auto [entry, isFirst] = trees.try_emplace(record->threadNumber); isFirst)
      entry->second = std::move(tree);
    else
      entry->second.merge(tree);
  }
  ProcessDetail &detail = profile.processes.emplace_back(
      ProcessDetail{.rank = state.place.rank,
                    .pid = state.pid,
                    .host = state.run.host,
                    .startTime = state.startTime,
                    .wallTime = clock::uptime() - state.uptimeAtStart,
                    .ending = std::string(ending),
                    .peakMemory = peakMemory,
                    .objects = collectObjects(),
                    .sends = sendsOf(state.records)});
  for (auto &[number, tree] : trees)
    detail.threads.push_back({.number = number,
                              .threadCount = state.records.threadsNumbered(number),
                              .tree = std::move(tree)});
  return profile;
}

} // namespace tickwood::runtime
