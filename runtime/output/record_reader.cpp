#include "runtime/output/record_reader.h"

#include "runtime/state/process.h"
#include "runtime/tree/copy_counts.h"

#include <algorithm>
#include <mutex>
#include <ranges>

namespace tickwood::runtime {
namespace {

constexpr PathIndex unplaced = ~PathIndex{0};
/// For a pause and all below it.
constexpr PathIndex dropped = unplaced - 1;

/// Less than this is what a page fault or a short write explains.
constexpr double notableBlocking = 0.01;

class RecordReader {
public:
  RecordReader(ThreadRecord &record, double secondsPerTick, const SpotOf &spotOf)
      : record(record), lock(record.tree.mutex), secondsPerTick(secondsPerTick), spotOf(spotOf),
        places(record.tree.paths().size(), unplaced), measured(places.size()) {
    places.front() = rootPath;
    tree.reserve(places.size());
  }

  CallTree read() && {
    readOpenFrames(record.position());
    readPaths();
    readCopies();
    dropIdleTime();
    shareOutSamples();
    setBlockedTimeApart();
    finish();
    return std::move(tree);
  }

  // For CopyPlacer too.

  using Handle = PathIndex;

  /// Paths are added as they are needed, which leaves out those that a forked child never used.
  PathIndex handleOf(const LivePath &path) {
    pending.clear();
    for (const LivePath *at = &path; places[at->index] == unplaced; at = at->parent)
      pending.push_back(at);
    for (; !pending.empty(); pending.pop_back())
      places[pending.back()->index] =
          callee(places[pending.back()->parent->index], *pending.back()->routine);
    return places[path.index];
  }

  PathIndex callee(PathIndex caller, const Routine &routine) {
    if (caller == dropped || routine.function == pausedFunction)
      return dropped;
    return hasRow(routine) ? tree.child(caller, routine.function) : caller;
  }

private:
  /// A copy that the program has switched off may have been on before.
  [[nodiscard]] bool hasRow(const Routine &routine) const {
    return routine.hasRow() ||
           (routine.function != unnamedFunction && record.partIfAny<IgnoredCalls>() != nullptr);
  }

  [[nodiscard]] double seconds(Ticks ticks) const {
    return static_cast<double>(ticks) * secondsPerTick;
  }

  /// Without hooks, nothing says when a library's helper thread is idle.
  [[nodiscard]] bool hidesIdleTime(const LivePath &path) const {
    return record.threadNumber != 0 && path.is(Routine::Body) &&
           path.routine->functionKind == FunctionKind::Placeholder &&
           process().functions.inUse()[path.routine->function].name == uninstrumentedName;
  }

  [[nodiscard]] double secondsOf(const LivePath &path, Counter counter) const {
    return path.counters != nullptr ? seconds((*path.counters)[static_cast<std::size_t>(counter)])
                                    : 0;
  }

  Metrics *metricsAt(PathIndex place) {
    return place != rootPath && place != dropped ? &tree.metrics(place) : nullptr;
  }

  /// Null also for a path that a fiber has brought from another thread.
  Metrics *metricsOf(const LivePath *path) {
    return record.tree.owns(path) ? metricsAt(handleOf(*path)) : nullptr;
  }

  void add(const LivePath &path, Metrics metrics) {
    if (!hasRow(*path.routine)) {
      metrics.calls = 0;
      metrics.timed = {};
    }
    if (Metrics *sum = metricsOf(&path))
      *sum += metrics;
  }

  void readOpenFrames(const ThreadPosition &position) {
    if (Metrics *innermost =
            record.watched != nullptr ? metricsOf(pathAt(position.cursor)) : nullptr)
      ++innermost->openFrames;
    const Ticks now = record.now();
    Ticks openBelow = 0;
    for (const TimedFrame *frame = position.top; frame != nullptr; frame = frame->outer) {
      const LivePath *path = frame->path;
      if (!record.tree.owns(path))
        continue;
      const Ticks duration = elapsed(frame->start, now);
      const double soFar = seconds(duration);
      measured[path->index] += seconds(elapsed(frame->timedBelow + openBelow, duration));
      add(*path,
          {.timed{.count = frame->isOverlay ? 0U : 1U, .mean = soFar, .min = soFar, .max = soFar}});
      openBelow = duration;
    }
  }

  [[nodiscard]] Counters countersOf(const LivePath &path) const {
    Counters counters;
    for (const auto &[counter, key, unit, combine] :
         std::span(allCounters).first(path.counters != nullptr ? counterCount : 0)) {
      const std::uint64_t amount = (*path.counters)[static_cast<std::size_t>(counter)];
      if (counter == Counter::OffCpu || counter == Counter::Preempted)
        counters.add(counter, std::min(seconds(amount), measured[path.index]));
      else
        counters.add(counter,
                     unit == Unit::Seconds ? seconds(amount) : static_cast<double>(amount));
    }
    return counters;
  }

  void readPaths() {
    for (const LivePath &path : record.tree.paths()) {
      const std::uint64_t calls = path.is(Routine::Copy) ? 0 : callsOf(path);
      const double self = measured[path.index] += seconds(path.timed.self);
      if (calls + path.timed.count == 0 && self == 0 && path.counters == nullptr)
        continue;
      Metrics metrics{.calls = calls,
                      .self = self,
                      .timed = durationsOf(path.timed, secondsPerTick),
                      .counters = countersOf(path)};
      // A scope has no frame that would say how long it has been open, but its time is not sampled.
      if (path.is(Routine::Scope))
        metrics.timed.count = calls;
      add(path, std::move(metrics));
    }
  }

  PathIndex placeOf(const CopyPlace &place) {
    return place.layout != nullptr
               ? CopyPlacer(*this, *place.layout, place.copy).below(*place.context)
               : handleOf(*place.context);
  }

  void readCopies() {
    std::map<CopyPlace, std::int64_t> calls;
    forEachCopyCount(record.tree,
                     [&](const CopyPlace &place, abi::Quantity quantity, std::int64_t amount) {
                       if (quantity == abi::Quantity::Calls)
                         calls[place] += place.routine().isOff ? 0 : amount;
                       else if (Metrics *metrics = metricsAt(placeOf(place)))
                         metrics->counters.add(counterOf(quantity), static_cast<double>(amount));
                     });
    if (const auto *ignored = record.partIfAny<IgnoredCalls>())
      for (const auto &[place, amount] : ignored->calls)
        calls[place] -= amount;
    // What is negative in one place is part of another that has the same path.
    for (const bool isAdding : {true, false})
      for (const auto &[place, amount] : calls)
        if (amount != 0 && (amount > 0) == isAdding && hasRow(place.routine()))
          if (Metrics *metrics = metricsAt(placeOf(place)))
            metrics->calls =
                std::max<std::int64_t>(static_cast<std::int64_t>(metrics->calls) + amount, 0);
  }

  [[nodiscard]] double blockedIn(const LivePath &path) const {
    if (hidesIdleTime(path))
      return 0;
    return std::clamp(secondsOf(path, Counter::OffCpu) - secondsOf(path, Counter::Preempted), 0.0,
                      measured[path.index]);
  }

  void dropIdleTime() {
    for (const LivePath &path : record.tree.paths())
      if (Metrics *metrics = hidesIdleTime(path) ? metricsOf(&path) : nullptr) {
        double busy = secondsOf(path, Counter::Preempted);
        if (const auto *samples = record.partIfAny<Samples>())
          for (const auto &[place, weight] : samples->places)
            busy += place.timed == &path ? weight.seconds : 0;
        metrics->self = measured[path.index] = std::min(busy, measured[path.index]);
        Counters &counters = metrics->counters;
        counters.take(Counter::OffCpu, counters[Counter::OffCpu] - counters[Counter::Preempted]);
      }
  }

  /// The samples below a timed path share all of its own time but that in which it was blocked.
  /// Its total therefore stays as measured, and time without a core is spread like the work.
  void shareOutSamples() {
    const auto *samples = record.partIfAny<Samples>();
    if (samples == nullptr)
      return;
    for (auto first = samples->places.begin(); first != samples->places.end();) {
      const LivePath *timed = first->first.timed;
      double sampled = 0;
      auto last = first;
      for (; last != samples->places.end() && last->first.timed == timed; ++last)
        sampled += last->second.seconds;
      const bool isMeasured = record.tree.owns(timed);
      const double shared = isMeasured ? measured[timed->index] - blockedIn(*timed) : sampled;
      const double preempted =
          isMeasured ? std::min(secondsOf(*timed, Counter::Preempted), shared) : 0;
      for (; first != last; ++first)
        give(first->first, first->second, shared / sampled, preempted / sampled);
    }
  }

  void give(const Samples::Place &place, const Samples::Weight &weight, double scale,
            double preemptedScale) {
    const PathIndex to = handleOf(*place.path);
    const PathIndex from = record.tree.owns(place.timed) ? handleOf(*place.timed) : rootPath;
    if (metricsAt(to) == nullptr || scale == 0)
      return;
    const SpotTime time{spotOf(place), weight.seconds * scale, weight.squares * scale * scale};
    if (time.spot != 0)
      spotsByPath[to].push_back(time);
    if (to != from)
      moveSampledTime(metricsAt(from), tree.metrics(to), time, weight.seconds * preemptedScale);
  }

  /// Blocking that no wait explains may have happened in any callee that is not timed.
  void setBlockedTimeApart() {
    std::vector<bool> hasUntimedCallee(places.size());
    for (const LivePath &path : record.tree.paths() | std::views::drop(1) | std::views::reverse)
      if (path.wasCountedOnly && (hasRow(*path.routine) || hasUntimedCallee[path.index]))
        hasUntimedCallee[path.parent->index] = true;
    for (const LivePath &path : record.tree.paths()) {
      const double blocked = blockedIn(path);
      const bool isInDoubt =
          hasUntimedCallee[path.index] || !path.routine->layout.copyOfSite.empty();
      if (blocked < std::max(notableBlocking, measured[path.index] / 100) || !isInDoubt ||
          metricsOf(&path) == nullptr)
        continue;
      const PathIndex row = tree.child(handleOf(path), unplacedFunction);
      Metrics &caller = *metricsOf(&path);
      caller.self = std::max(0.0, caller.self - blocked);
      caller.counters.take(Counter::OffCpu, blocked);
      tree.metrics(row).self += blocked;
      tree.metrics(row).counters.add(Counter::OffCpu, blocked);
    }
  }

  void finish() {
    for (auto &[path, spots] : spotsByPath)
      tree.metrics(path).spots = summedBySpot(std::move(spots));
    std::vector<Metrics *> unsampled;
    for (PathIndex index = 1; index < tree.size(); ++index) {
      // A forked child finishes calls that its parent counted.
      Metrics &metrics = tree.metrics(index);
      if (metrics.calls == 0)
        metrics.timed = {};
      metrics.timed.count = std::min(metrics.timed.count, metrics.calls);
      if (metrics.isEstimated() && metrics.variance == 0)
        unsampled.push_back(&metrics);
    }
    // Between them, those that no sample met may have had the time from one sample to the next.
    constexpr double halfTick = 0.002;
    for (Metrics *metrics : unsampled)
      metrics->variance =
          secondsPerTick > 0 ? halfTick * halfTick / static_cast<double>(unsampled.size()) : 0;
  }

  ThreadRecord &record;
  std::lock_guard<Mutex> lock;
  double secondsPerTick;
  const SpotOf &spotOf;
  // These two are by LivePath::index.
  std::vector<PathIndex> places;
  std::vector<double> measured; ///< Self seconds, before samples share them out.
  std::vector<const LivePath *> pending;
  std::map<PathIndex, std::vector<SpotTime>> spotsByPath;
  CallTree tree;
};

} // namespace

CallTree readRecord(ThreadRecord &record, double secondsPerTick, const SpotOf &spotOf) {
  return RecordReader(record, secondsPerTick, spotOf).read();
}

} // namespace tickwood::runtime
