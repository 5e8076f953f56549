#include "runtime/collection.h"

#include "runtime/adaptive_timing.h"
#include "runtime/objects.h"
#include "runtime/process.h"

#include <algorithm>
#include <charconv>
#include <mutex>
#include <numeric>

#include <fcntl.h>

namespace tickwood::runtime {
namespace {

Counters countersOf(const Node &node) {
  Counters counters;
  for (std::size_t index = 0; node.counters != nullptr && index < counterCount; ++index)
    counters.add(static_cast<Counter>(index), static_cast<double>((*node.counters)[index]));
  counters.add(Counter::Flops, static_cast<double>(node.flops));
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

std::vector<PeerTraffic> sendsOf(const TrackPool &tracks) {
  std::map<std::uint32_t, PeerTraffic> byRank;
  for (Track *track : tracks.all()) {
    const std::lock_guard lock(track->tree.mutex);
    for (const auto &[rank, traffic] : track->sends) {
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

/// Turns one track into a call tree.
class TrackReader {
public:
  TrackReader(Track &track, double secondsPerTick)
      : track(track), lock(track.tree.mutex), secondsPerTick(secondsPerTick),
        places(track.tree.nodes().size(), rootPath) {}

  CallTree read(FunctionIndex functionCount) && {
    readNodes();
    readOpenFrames(track.watched != nullptr ? *track.watched : track.parked);
    shareOutSamples();
    for (PathIndex path = 1; path < tree.size(); ++path) {
      // A forked child finishes calls that its parent counted.
      Metrics &metrics = tree.metrics(path);
      if (metrics.calls == 0)
        metrics.timed = {};
      metrics.timed.count = std::min(metrics.timed.count, metrics.calls);
    }
    if (!sawOffNode)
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

  /// Null for the root, during a pause, and for a node that a fiber has brought from another
  /// thread.
  Metrics *metricsOf(const Node *node) {
    return track.tree.owns(node) && places[node->index] != rootPath
               ? &tree.metrics(places[node->index])
               : nullptr;
  }

  /// Leaves out the paths that a forked child has inherited and never used.
  std::vector<bool> usedNodes(const Position &position) {
    const auto &nodes = track.tree.nodes();
    std::vector<bool> isUsed(nodes.size());
    if (const Node *cursor = position.cursor->node; track.tree.owns(cursor))
      isUsed[cursor->index] = true;
    for (const auto &[pair, samples] : track.samples)
      if (track.tree.owns(pair.second))
        isUsed[pair.second->index] = true;
    for (std::size_t index = nodes.size() - 1; index > 0; --index)
      if (const Node &node = nodes[index]; isUsed[index] || callsOf(node) + node.timed.count > 0)
        isUsed[index] = isUsed[node.parent->index] = true;
    return isUsed;
  }

  void readNodes() {
    const std::vector<bool> isUsed =
        usedNodes(track.watched != nullptr ? *track.watched : track.parked);
    tree.reserve(places.size());
    for (const Node &node : track.tree.nodes()) {
      if (node.parent == nullptr || !isUsed[node.index] || node.key == pausedKey ||
          (node.parent->parent != nullptr && places[node.parent->index] == rootPath))
        continue;
      sawOffNode |= node.key == offKey;
      places[node.index] =
          tree.child(places[node.parent->index], FunctionRegistry::indexOf(node.key));
      *metricsOf(&node) += {.calls = callsOf(node),
                            .self = seconds(node.timed.self),
                            .timed = durationsOf(node.timed, secondsPerTick),
                            .counters = countersOf(node)};
      // A scope has no frame that would say how long it has been open, but its time is not sampled.
      if (node.isManual)
        metricsOf(&node)->timed.count = node.calls;
    }
  }

  void readOpenFrames(const Position &position) {
    if (Metrics *innermost = track.watched != nullptr ? metricsOf(position.cursor->node) : nullptr)
      ++innermost->openFrames;
    const Ticks now = track.parkedSince != 0 ? track.parkedSince : clock::now();
    Ticks openBelow = 0;
    for (const Frame *frame = position.top; frame != nullptr; frame = frame->outer) {
      const Node *node = frame->node;
      if (node == nullptr)
        continue;
      const Ticks duration = elapsed(frame->start, now);
      const double soFar = seconds(duration);
      if (Metrics *metrics = metricsOf(node))
        *metrics += {
            .self = seconds(elapsed(frame->timedBelow + openBelow, duration)),
            .timed{.count = frame->isOverlay ? 0U : 1U, .mean = soFar, .min = soFar, .max = soFar}};
      openBelow = duration;
    }
  }

  /// Moves sampled time from each timed node to the counted-only nodes below it. A timed node gives
  /// no more than it has, so its total stays as measured.
  void shareOutSamples() {
    std::map<const Node *, double> claims;
    for (const auto &[pair, samples] : track.samples)
      claims[pair.first] += seconds(samples.ticks);
    std::map<const Node *, double> granted;
    for (const auto &[timed, claim] : claims) {
      Metrics *giver = metricsOf(timed);
      const double given = giver != nullptr ? std::min(claim, giver->self) : claim;
      granted[timed] = claim > 0 ? given / claim : 0;
      if (giver != nullptr)
        giver->self -= given;
    }
    for (const auto &[pair, samples] : track.samples) {
      const auto [timed, counted] = pair;
      Metrics *taker = metricsOf(metricsOf(counted) != nullptr ? counted : timed);
      if (taker != nullptr)
        *taker += {.self = seconds(samples.ticks) * granted[timed],
                   .variance = samples.squares * secondsPerTick * secondsPerTick};
    }
    // Even a node that no sample met may have had the time between two.
    const double interval = samplingInterval(clock::uptime());
    for (const Node &node : track.tree.nodes())
      if (Metrics *metrics = node.wasCountedOnly ? metricsOf(&node) : nullptr)
        metrics->variance = std::max(metrics->variance, interval * interval / 4);
  }

  Track &track;
  std::lock_guard<Mutex> lock;
  double secondsPerTick;
  std::vector<PathIndex> places;
  CallTree tree;
  bool sawOffNode = false;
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
  for (Track *track : state.tracks.all()) {
    CallTree tree = TrackReader(*track, secondsPerTick).read(profile.functions.size());
    if (const auto [entry, isFirst] = trees.try_emplace(track->threadNumber); isFirst)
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
                    .sends = sendsOf(state.tracks)});
  for (auto &[number, tree] : trees)
    detail.threads.push_back({.number = number,
                              .threadCount = state.tracks.threadsNumbered(number),
                              .tree = std::move(tree)});
  return profile;
}

} // namespace tickwood::runtime
