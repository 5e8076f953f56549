#include "runtime/sources/rank_waits.h"

#include "common/format/message.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/state/activity.h"
#include "runtime/state/observer.h"
#include "runtime/state/process.h"

#include <bit>

namespace tickwood::runtime {
namespace {

/// The shortest call of a kind and size, which is taken to be all transfer.
struct Shortest {
  std::uint64_t kind = 0;
  std::uint32_t sizeBits = 0;
  double seconds = 0;
};

/// What the ranks agree on before they compare their histories.
struct Terms {
  Instants instants;
  std::vector<Shortest> shortest; ///< In order, each kind and size once.

  void add(const Terms &other) {
    instants.add(other.instants);
    shortest.insert(shortest.end(), other.shortest.begin(), other.shortest.end());
    tidy();
  }

  void tidy() {
    std::ranges::sort(shortest, {}, [](const Shortest &call) {
      return std::tie(call.kind, call.sizeBits, call.seconds);
    });
    shortest.erase(
        std::ranges::unique(shortest, {},
                            [](const Shortest &call) { return std::tie(call.kind, call.sizeBits); })
            .begin(),
        shortest.end());
  }
};

} // namespace
} // namespace tickwood::runtime

namespace tickwood::schema {

void fields(Is<runtime::Shortest> auto &call, auto &&field) {
  field(1, call.kind);
  field(2, call.sizeBits);
  field(3, call.seconds);
}

void fields(Is<runtime::Terms> auto &terms, auto &&field) {
  field(1, terms.instants.start);
  field(2, terms.instants.end);
  field(3, terms.instants.shift);
  field(4, terms.shortest);
}

void fields(Is<blame::Census::Waiter> auto &waiter, auto &&field) {
  field(1, waiter.member);
  field(2, waiter.awaited);
}

void fields(Is<blame::Census::PathTime> auto &time, auto &&field) {
  field(1, time.path);
  field(2, time.seconds);
  field(3, time.members);
}

void fields(Is<blame::Census::Instant> auto &instant, auto &&field) {
  field(1, instant.working);
  field(2, instant.waiting);
  field(3, instant.waiters);
  field(4, instant.longest);
  field(5, instant.afterBlends);
}

void fields(Is<blame::Census> auto &census, auto &&field) {
  field(1, census.instants);
  field(2, census.whole);
}

} // namespace tickwood::schema

namespace tickwood::runtime {
namespace {

/// The timed MPI calls of one thread that can wait.
struct CallSizes : RecordPart {
  static constexpr Slot slot = Slot::CallSizes;

  struct Calls {
    std::atomic<Waits> how;
    Relaxed<std::uint64_t> count;
    Relaxed<Ticks> total;
    Relaxed<Ticks> shortest = ~Ticks{0};
  };

  /// By path and the bits in the size.
  std::map<std::pair<LivePath *, std::uint32_t>, Calls> calls;
};

// Only the thread that starts and ends MPI changes these.
constinit Relaxed<std::uint64_t> jobStart;
constinit Relaxed<std::uint64_t> jobEnd;

/// One of a send and its receive comes second and need not wait, so they are one kind.
std::uint64_t kindOf(const LivePath &path, Waits how) {
  if (how == Waits::AsCollective)
    return process().functions.inUse()[path.routine->function].id;
  return static_cast<std::uint64_t>(how);
}

/// Needs Process::mutex.
void forEachSize(ThreadRecord &record, const auto &visit) {
  const std::lock_guard lock(record.tree.mutex);
  if (const auto *sizes = record.partIfAny<CallSizes>())
    for (const auto &[key, calls] : sizes->calls)
      if (calls.count > 0)
        visit(*key.first, key.second, calls);
}

Terms ownTerms() {
  const std::lock_guard lock(process().mutex);
  const double secondsPerTick = clock::secondsPerTick();
  Terms terms;
  for (ThreadRecord *record : process().records.all())
    forEachSize(*record,
                [&](const LivePath &path, std::uint32_t sizeBits, const CallSizes::Calls &calls) {
                  terms.shortest.push_back({kindOf(path, calls.how), sizeBits,
                                            static_cast<double>(calls.shortest) * secondsPerTick});
                });
  terms.tidy();
  return terms;
}

double transferSeconds(const Terms &terms, const LivePath &path, Waits how,
                       std::uint32_t sizeBits) {
  // A peer that is always late leaves no call without waiting, but no network is slower than this.
  constexpr double slowestLatency = 100e-6;
  constexpr double slowestBytesPerSecond = 100e6;
  if (how == Waits::AsPoll && sizeBits == 0)
    return 0;
  const auto bytes = static_cast<double>(std::uint64_t{1} << std::min(sizeBits, 63U));
  double seconds = slowestLatency + (bytes / slowestBytesPerSecond);
  // Some rank comes last to a collective, but only MPI_Finalize tells of its shortest call.
  if (how == Waits::AsCollective)
    seconds = jobEnd != 0 ? std::numeric_limits<double>::max()
                          : seconds * std::bit_width(process().place.size);
  for (const Shortest &call :
       std::ranges::equal_range(terms.shortest, kindOf(path, how), {}, &Shortest::kind))
    if (call.sizeBits >= sizeBits)
      seconds = std::min(seconds, call.seconds);
  return seconds;
}

void countWaits(const Terms &terms) {
  const std::lock_guard lock(process().mutex);
  const double secondsPerTick = clock::secondsPerTick();
  for (ThreadRecord *record : process().records.all()) {
    std::map<LivePath *, Ticks> waits;
    forEachSize(
        *record, [&](LivePath &path, std::uint32_t sizeBits, const CallSizes::Calls &calls) {
          const double transfer =
              transferSeconds(terms, path, calls.how, sizeBits) * static_cast<double>(calls.count);
          waits[&path] += elapsed(static_cast<Ticks>(transfer / secondsPerTick), calls.total);
        });
    for (const auto &[path, ticks] : waits)
      setCounter(*record, *path, Counter::Wait, ticks);
  }
}

/// Gives every rank the sum of all.
template <typename Value> void addUp(Value &value, const RankTree &ranks) {
  for (const std::uint32_t child : ranks.children())
    value.add(schema::decode<Value>(ranks.receiveText(child)));
  std::string bytes = schema::encode(value);
  if (!ranks.isRoot())
    ranks.send(ranks.parent(), bytes);
  ranks.broadcast(bytes);
  value = schema::decode<Value>(bytes);
}

/// A rank keeps its clock unless a round trip to its parent proves it wrong.
void alignClocks(const RankTree &ranks) {
  if (!ranks.isRoot()) {
    std::ignore = ranks.receiveNumber(ranks.parent());
    ranks.send(ranks.parent(), sharedTime());
    adjustSharedTime(static_cast<std::int64_t>(ranks.receiveNumber(ranks.parent())));
  }
  for (const std::uint32_t child : ranks.children()) {
    const std::uint64_t asked = sharedTime();
    ranks.send(child, asked);
    const std::uint64_t theirs = ranks.receiveNumber(child);
    ranks.send(child, std::clamp(theirs, asked, sharedTime()) - theirs);
  }
}

void settle(ThreadRecord &record, const RankTree &ranks) {
  auto &activity = record.part<RankActivity>();
  if (!activity.hasStarted())
    activity.start(record, Activity::State::Absent);
  activity.become(Activity::State::Waiting, clock::now());
  activity.synchronise();

  Terms terms = ownTerms();
  terms.instants.add(activity.instants());
  addUp(terms, ranks);
  countWaits(terms);
  if (LivePath *finalize = currentPath())
    setCounter(record, *finalize, Counter::Wait,
               static_cast<Ticks>(static_cast<double>(elapsed(jobEnd, terms.instants.end)) * 1e-9 /
                                  clock::secondsPerTick()));

  std::unique_lock lock(process().mutex);
  const Activity::Reading reading =
      activity.read(ranks.rank, terms.instants, process().functions.inUse());
  lock.unlock();
  blame::Census census = blame::Census::of(reading.history);
  addUp(census, ranks);
  setCounters(record, Counter::CausedWait, reading,
              causedWaits(reading.history, census, terms.instants.step()));
}

/// Calls that were only counted are taken to transfer for as long as the timed ones.
void coverUntimedCalls(Metrics &call) {
  const double timedWait = call.counters[Counter::Wait];
  if (timedWait == 0)
    return;
  double wait = timedWait;
  if (const auto timed = static_cast<double>(call.timed.count);
      call.timed.count < call.calls && timed > 0)
    wait = call.self - ((call.timed.mean - (timedWait / timed)) * static_cast<double>(call.calls));
  call.counters.take(Counter::Wait, timedWait);
  call.counters.add(Counter::Wait, std::clamp(wait, 0.0, call.self));
}

class RankWaits final : public Observer {
  /// Without MPI_Finalize, a rank knows only its own shortest calls.
  void flush() override {
    if (jobEnd == 0)
      countWaits(ownTerms());
  }

  void collect(Profile &profile) override {
    ProcessDetail &detail = profile.processes.front();
    if (jobStart != 0)
      detail.jobTime =
          static_cast<double>((jobEnd != 0 ? jobEnd.get() : sharedTime()) - jobStart) * 1e-9;
    for (ThreadDetail &thread : detail.threads)
      for (PathIndex path = 1; path < thread.tree.size(); ++path)
        if (profile.functions[thread.tree[path].function].kind == FunctionKind::Mpi)
          coverUntimedCalls(thread.tree.metrics(path));
  }

  void becomeChild() override {
    jobStart = 0;
    jobEnd = 0;
  }
};

} // namespace

void tickwood_mpi_waited(const EndedCall &call, Waits how, std::uint64_t bytes,
                         blame::Member peer) {
  unlessInRuntime([&] {
    ThreadRecord &record = *tickwood_thread.record();
    CallSizes::Calls &calls =
        record.entryOf(record.part<CallSizes>().calls, {call.path, std::bit_width(bytes)});
    calls.how.store(how, std::memory_order_relaxed);
    calls.shortest = std::min(calls.shortest.get(), call.end - call.start);
    calls.total += call.end - call.start;
    calls.count += 1;
    if (auto *activity = record.partIfAny<RankActivity>())
      activity->waited(call.start, call.end, peer,
                       how == Waits::AsPoll ? Activity::Wait::Glimpsed
                                            : Activity::Wait::Synchronising);
  });
}

void tickwood_waits_start(const TickwoodTransport *transport) {
  RuntimeScope scope;
  alignClocks(ranksOver(*transport, scope));
  jobStart = sharedTime();
  ThreadRecord &record = currentRecord();
  if (transport->size > 1)
    record.part<RankActivity>().start(record, Activity::State::Working);
}

void tickwood_waits_settle(const TickwoodTransport *transport) {
  RuntimeScope scope;
  jobEnd = sharedTime();
  settle(currentRecord(), ranksOver(*transport, scope));
}

Observer &rankWaits() {
  static constinit RankWaits instance;
  return instance;
}

} // namespace tickwood::runtime
