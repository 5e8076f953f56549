#include "runtime/state/activity.h"

#include <algorithm>
#include <bit>
#include <mutex>

namespace tickwood::runtime {
namespace {

constexpr std::size_t mostMoments = 2048;
constexpr std::uint32_t firstShift = 19; // Half a millisecond.
constexpr std::size_t mostPathsInStretch = 64;

// Ending a stretch reads all of the thread's paths. These keep that near 0.2% of its work.
constexpr double stretchSeconds = 1e-3;
constexpr double stretchSecondsPerPath = 3e-6;

/// From the monotonic clock to the time of day, which the nodes of a cluster keep in step.
constinit std::atomic<std::int64_t> sharedOffset = 0;

std::int64_t offsetOfSharedTime() {
  if (std::int64_t unknown = 0; sharedOffset == 0)
    sharedOffset.compare_exchange_strong(
        unknown, static_cast<std::int64_t>(clock::nanosecondsSince1970() -
                                           clock::nanoseconds(CLOCK_MONOTONIC)));
  return sharedOffset;
}

Ticks ticksOf(double seconds) { return static_cast<Ticks>(seconds / clock::secondsPerTick()); }

bool isWaiting(const LivePath &path) {
  return path.routine->functionKind == FunctionKind::Mpi ||
         path.routine->functionKind == FunctionKind::Wait;
}

/// The path whose row has the time of `path`.
LivePath &rowOf(LivePath &path) {
  LivePath *row = &path;
  while (row->parent != nullptr && row->routine->function == unnamedFunction)
    row = row->parent;
  return *row;
}

bool isInRegion(const LivePath *path) {
  while (path != nullptr && path->routine->functionKind != FunctionKind::OpenMp)
    path = path->parent;
  return path != nullptr;
}

std::vector<blame::PathKey> keysOf(TimerTree &tree, const FunctionTable &functions) {
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  std::vector<blame::PathKey> keys(tree.paths().size());
  for (const LivePath &path : tree.paths())
    if (path.parent != nullptr) {
      const blame::PathKey caller = keys[path.parent->index];
      const FunctionIndex function = path.routine->function;
      keys[path.index] = function == unnamedFunction
                             ? caller
                             : (std::rotl(caller, 1) * goldenRatio) + functions[function].id;
    }
  return keys;
}

} // namespace

void Instants::add(const Instants &other) {
  *this = {std::min(start, other.start), std::max(end, other.end), std::max(shift, other.shift)};
  while (end > start && (end - start) >> shift > mostMoments)
    ++shift;
}

std::uint64_t sharedTime() { return offsetOfSharedTime() + clock::nanoseconds(CLOCK_MONOTONIC); }

void adjustSharedTime(std::int64_t nanoseconds) {
  sharedOffset = offsetOfSharedTime() + nanoseconds;
}

void Activity::start(ThreadRecord &own, State first) {
  const RuntimeScope scope;
  const std::lock_guard lock(own.tree.mutex);
  record = &own;
  startTime = sharedTime();
  shift = firstShift;
  open = std::make_shared<Stretch>();
  ended = open;
  takeWork();
  for (auto &[latest, all] : spent)
    all = 0;
  current = first;
  since = clock::now();
  due = since;
}

Activity::Moment Activity::present(blame::Member awaited) const {
  return {current == State::Waiting ? ended : open, awaited, current};
}

void Activity::thinOut() {
  const std::uint64_t first = (startTime >> shift) + 1;
  std::size_t kept = 0;
  for (std::size_t index = first % 2; index < moments.size(); index += 2)
    moments[kept++] = moments[index];
  moments.resize(kept);
  ++shift;
}

void Activity::noteInstants(Ticks now, blame::Member awaited) {
  const RuntimeScope scope;
  const std::lock_guard lock(record->tree.mutex);
  const double nanosecondsPerTick = clock::secondsPerTick() * 1e9;
  const auto age = static_cast<std::uint64_t>(static_cast<double>(elapsed(now, clock::now())) *
                                              nanosecondsPerTick);
  const std::uint64_t time = std::max(sharedTime() - age, startTime);
  const auto count = [&] { return (time >> shift) - (startTime >> shift); };
  while (count() > mostMoments)
    thinOut();
  if (current == State::Working && record == tickwood_thread.record())
    open->place = pathAt(tickwood_thread.position.cursor);
  moments.resize(std::max<std::size_t>(moments.size(), count()), present(awaited));
  const std::uint64_t next = ((time >> shift) + 1) << shift;
  due = now + static_cast<Ticks>(static_cast<double>(next - time) / nanosecondsPerTick);
}

Activity::PathTicks Activity::takeWork() {
  auto &paths = record->tree.paths();
  shortestStretch =
      ticksOf(stretchSeconds + (stretchSecondsPerPath * static_cast<double>(paths.size())));
  std::vector<Ticks> selves;
  selves.reserve(paths.size());
  for (const LivePath &path : paths)
    selves.push_back(path.timed.self);
  const Ticks now = clock::now();
  Ticks openBelow = 0;
  for (const TimedFrame *frame = tickwood_thread.position.top; frame != nullptr;
       frame = frame->outer)
    if (record->tree.owns(frame->path)) {
      const Ticks duration = elapsed(frame->start, now);
      selves[frame->path->index] +=
          elapsed(frame->timedBelow + std::exchange(openBelow, duration), duration);
    }

  spent.resize(paths.size());
  PathTicks work;
  for (std::size_t index = 0; index < spent.size(); ++index) {
    const Ticks ticks = elapsed(std::exchange(spent[index].first, selves[index]), selves[index]);
    if (ticks == 0)
      continue;
    if (LivePath &row = rowOf(paths[index]); !isWaiting(row) && (!isInTeam || isInRegion(&row))) {
      work.emplace_back(&row, ticks);
      spent[row.index].second += ticks;
    }
  }
  return work;
}

void Activity::endStretch(bool isBlend) {
  const RuntimeScope scope;
  const std::lock_guard lock(record->tree.mutex);
  PathTicks work = takeWork();
  const auto last =
      work.begin() + static_cast<std::ptrdiff_t>(std::min(work.size(), mostPathsInStretch));
  std::ranges::nth_element(work, last, std::greater{}, &PathTicks::value_type::second);
  open->work.assign(work.begin(), last);
  open->isBlend = std::exchange(hasGlimpse, false) || isBlend;
  ended = std::exchange(open, std::make_shared<Stretch>());
  inStretch = 0;
}

Instants Activity::instants() const {
  const std::lock_guard lock(record->tree.mutex);
  return {startTime, sharedTime(), shift};
}

Activity::Reading Activity::read(blame::Member member, const Instants &instants,
                                 const FunctionTable &functions) const {
  TimerTree &tree = record->tree;
  const std::lock_guard lock(tree.mutex);
  const std::vector<blame::PathKey> keys = keysOf(tree, functions);
  const double secondsPerTick = clock::secondsPerTick();
  Reading reading{.history{.member = member}};
  const auto add = [&](blame::Work &work, LivePath &path, Ticks ticks) {
    work[keys[path.index]] += static_cast<double>(ticks) * secondsPerTick;
    reading.paths.try_emplace(keys[path.index], &path);
  };
  for (std::size_t index = 0; index < spent.size(); ++index)
    if (spent[index].second > 0)
      add(reading.history.whole, tree.paths()[index], spent[index].second);

  std::map<const Stretch *, std::uint32_t> places;
  const auto placeOf = [&](const Stretch &stretch) {
    const auto [entry, isNew] = places.try_emplace(&stretch, places.size());
    if (!isNew)
      return entry->second;
    blame::Work &work =
        reading.history.stretches.emplace_back(blame::Stretch{.isBlend = stretch.isBlend}).work;
    for (const auto &[path, ticks] : stretch.work)
      add(work, *path, ticks);
    if (work.empty()) {
      LivePath &place = rowOf(tree.owns(stretch.place) ? *stretch.place : tree.root());
      add(work, isWaiting(place) ? *place.parent : place, 1);
    }
    return entry->second;
  };

  const Moment latest = present(blame::nobody);
  for (std::uint64_t number = (instants.start >> instants.shift) + 1;
       number <= instants.end >> instants.shift; ++number) {
    const std::uint64_t time = number << instants.shift;
    const std::uint64_t index = (time >> shift) - (startTime >> shift) - 1;
    const Moment &moment = index < moments.size() ? moments[index] : latest;
    reading.history.moments.push_back(
        time <= startTime ? blame::Moment()
                          : blame::Moment{moment.state, placeOf(*moment.stretch), moment.awaited});
  }
  return reading;
}

void setCounter(ThreadRecord &record, LivePath &path, Counter counter, Ticks amount) {
  if (amount > 0)
    record.tree.count(path, counter, 0);
  if (path.counters != nullptr)
    (*path.counters)[static_cast<std::size_t>(counter)] = amount;
}

void setCounters(ThreadRecord &record, Counter counter, const Activity::Reading &reading,
                 const blame::Work &work) {
  const double secondsPerTick = clock::secondsPerTick();
  for (const auto &[key, path] : reading.paths) {
    const auto found = work.find(key);
    setCounter(record, *path, counter,
               found != work.end() ? static_cast<Ticks>(found->second / secondsPerTick) : 0);
  }
}

void noteSampledWait(ThreadRecord &record, const LivePath &path, double seconds) {
  if (!path.isCountedOnly || !isWaiting(path) || tickwood_thread.position.top->path == &path)
    return;
  Activity *activity = record.partIfAny<TeamActivity>();
  if (path.routine->functionKind == FunctionKind::Mpi)
    activity = record.partIfAny<RankActivity>();
  if (const Ticks now = clock::now(); activity != nullptr)
    activity->waited(now - ticksOf(seconds), now, blame::nobody, Activity::Wait::Glimpsed);
}

} // namespace tickwood::runtime
