#include "runtime/sources/openmp_waits.h"

#include "common/model/load.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/sources/rank_waits.h"
#include "runtime/state/activity.h"
#include "runtime/state/observer.h"
#include "runtime/state/process.h"

#include <deque>

namespace tickwood::runtime::openmp {

/// Serves each region that one thread opens at one depth.
struct Team {
  LivePath *opener = nullptr;
  Ticks start = 0;
  unsigned size = 1;
  /// When the latest region with a thread of each number ended.
  std::array<Relaxed<Ticks>, 512> ends;
};

namespace {

using State = Activity::State;

// A lock that is free takes less time than timing it would, so those rows may be only counted.
constinit NamedDescriptor barrierRow("[omp barrier]", FunctionKind::Wait, abi::Waits);
constinit NamedDescriptor joinRow("[omp join]", FunctionKind::Wait, abi::Waits);
constinit NamedDescriptor tasksRow("[omp taskwait]", FunctionKind::Wait, abi::Waits);
constinit NamedDescriptor criticalRow("[omp critical]", FunctionKind::Wait);
constinit NamedDescriptor lockRow("[omp lock]", FunctionKind::Wait);
constinit NamedDescriptor orderedRow("[omp ordered]", FunctionKind::Wait);

/// In the order of Wait.
constexpr std::array rows{&barrierRow.descriptor,  &joinRow.descriptor, &tasksRow.descriptor,
                          &criticalRow.descriptor, &lockRow.descriptor, &orderedRow.descriptor};

/// By a hash of the lock, one more than the number of the thread that took it last.
constinit std::array<Relaxed<blame::Member>, 251> holders;

/// A worker hears that its wait at a join is over only when the next region begins, or never. So
/// that wait has no frame, and whoever first finds the region ended gives the row its time.
struct Join {
  std::atomic<LivePath *> row = nullptr; ///< Null unless the wait is still to be added.
  Relaxed<const Relaxed<Ticks> *> end;
  Relaxed<Ticks> since;
  Relaxed<Ticks> beforeTasks;
};

struct Teams : RecordPart {
  static constexpr Slot slot = Slot::Teams;

  std::deque<Team> opened;
  std::size_t depth = 0;
  Relaxed<unsigned> largest = 1;
  /// Of the open waits, with tasks between them; 0 for one without a frame.
  std::vector<Token> tokens;
  Join join;

  [[nodiscard]] bool isWorker() const { return depth == 0; }
  [[nodiscard]] bool isAtJoin() const { return tokens.empty() && join.row != nullptr; }
};

Activity &activityOf(ThreadRecord &record) {
  auto &activity = record.part<TeamActivity>();
  if (!activity.hasStarted())
    activity.start(record, State::Absent);
  return activity;
}

/// Null if the thread records nothing.
Teams *ownTeams() {
  ThreadRecord *record = tickwood_thread.record();
  return record != nullptr && !guest.isEnding ? &record->part<Teams>() : nullptr;
}

void change(State from, State to, Ticks now) {
  auto *activity = tickwood_thread.record()->partIfAny<TeamActivity>();
  if (activity == nullptr || activity->state() != from)
    return;
  activity->become(to, now);
  if (to == State::Waiting)
    activity->synchronise();
}

LivePath &joinRowBelow(ThreadRecord &record, LivePath &opener) {
  if (LivePath *row = opener.findCallee(std::atomic_ref(joinRow.descriptor.key)))
    return *row;
  const RuntimeScope scope;
  std::unique_lock lock(process().mutex);
  const Routine &routine = process().functions.bodyOf(joinRow.descriptor, 0);
  lock.unlock();
  return record.tree.callee(opener, routine);
}

void beginJoin(Join &join) {
  LivePath *opener = currentPath();
  if (join.end == nullptr || opener == nullptr || opener->parent == nullptr)
    return;
  LivePath &row = joinRowBelow(*tickwood_thread.record(), *opener);
  row.calls += 1;
  join.since = clock::now();
  join.beforeTasks = 0;
  join.row.store(&row, std::memory_order_release);
  change(State::Working, State::Waiting, join.since);
}

void endJoin(ThreadRecord &record, Join &join) {
  LivePath *row = join.row.exchange(nullptr);
  if (row == nullptr)
    return;
  const Ticks end = std::max(join.end->get(), join.since.get());
  row->timed.add(join.beforeTasks + (end - join.since), 0);
  if (auto *activity = record.partIfAny<TeamActivity>())
    activity->become(State::Absent, end);
}

/// Needs Process::mutex.
void blameThreads() {
  std::vector<std::pair<ThreadRecord *, const Activity *>> members;
  Instants instants;
  for (ThreadRecord *record : process().records.all()) {
    std::unique_lock lock(record->tree.mutex);
    auto *teams = record->partIfAny<Teams>();
    const Activity *activity = record->partIfAny<TeamActivity>();
    if (teams == nullptr || activity == nullptr || !activity->hasStarted())
      continue;
    lock.unlock();
    if (Join &join = teams->join; join.row != nullptr && join.end->get() >= join.since)
      endJoin(*record, join);
    members.emplace_back(record, activity);
    instants.add(activity->instants());
  }
  // Reading each twice keeps only one history in memory.
  const auto read = [&](const ThreadRecord &record, const Activity &activity) {
    return activity.read(record.threadNumber, instants, process().functions.inUse());
  };
  blame::Census census;
  for (const auto &[record, activity] : members)
    census.add(blame::Census::of(read(*record, *activity).history));
  for (const auto &[record, activity] : members) {
    const Activity::Reading reading = read(*record, *activity);
    setCounters(*record, Counter::TeamWait, reading,
                causedWaits(reading.history, census, instants.step()));
  }
}

class TeamWaits final : public Observer {
  void flush() override {
    const std::lock_guard lock(process().mutex);
    blameThreads();
  }

  void collect(Profile &profile) override {
    ProcessDetail &detail = profile.processes.front();
    for (ThreadRecord *record : process().records.all()) {
      const std::lock_guard lock(record->tree.mutex);
      const auto *teams = record->partIfAny<Teams>();
      if (teams != nullptr && record->threadNumber == detail.threads.front().number)
        detail.teamSize = std::max(detail.teamSize, teams->largest.get());
    }
    countThreadWaits(detail, profile.functions);
  }
};

} // namespace

Team *openTeam() {
  Teams *teams = ownTeams();
  if (teams == nullptr)
    return nullptr;
  if (teams->depth == teams->opened.size()) {
    const RuntimeScope scope;
    teams->opened.emplace_back();
  }
  Team &team = teams->opened[teams->depth++];
  team.opener = currentPath();
  team.start = clock::now();
  team.size = 1;
  return &team;
}

void closeTeam(Team &team) {
  Teams *teams = ownTeams();
  if (teams == nullptr || teams->depth == 0 || &team != &teams->opened[teams->depth - 1])
    return;
  --teams->depth;
  if (team.size == 1)
    return;
  const Ticks now = clock::now();
  std::fill_n(team.ends.begin(), std::min<std::size_t>(team.size, team.ends.size()), now);
  ThreadRecord &record = *tickwood_thread.record();
  record.tree.count(*team.opener, Counter::WorkerTime, elapsed(team.start, now) * (team.size - 1));
  if (teams->depth == 0 && teams->join.end == nullptr)
    change(State::Working, State::Absent, now);
}

const LivePath *openerOf(const Team *team) { return team != nullptr ? team->opener : nullptr; }

void enterTeam(Team &team, unsigned number, unsigned size) {
  Teams *teams = ownTeams();
  if (teams == nullptr || size <= 1)
    return;
  ThreadRecord &record = *tickwood_thread.record();
  Activity &activity = activityOf(record);
  const Ticks now = clock::now();
  if (number == 0) {
    team.size = size;
    teams->largest = std::max(teams->largest.get(), size);
  } else {
    teams->join.end = &team.ends[number % team.ends.size()];
    record.tree.count(tickwood_thread.position.path(), Counter::Scheduling,
                      elapsed(team.start, now));
  }
  activity.become(State::Working, now);
}

void beginWait(Wait wait) {
  Teams *teams = ownTeams();
  if (teams == nullptr)
    return;
  if (wait == Wait::Join && teams->isWorker()) {
    beginJoin(teams->join);
    return;
  }
  const LivePath *path = pathAt(tickwood_thread.position.cursor);
  const bool hasRow = path != nullptr && path->parent != nullptr;
  const Token token =
      push(teams->tokens, hasRow ? beginCall(*rows[static_cast<std::size_t>(wait)]) : 0);
  if (wait < Wait::Critical && (token & abi::timedBit) != 0)
    change(State::Working, State::Waiting, tickwood_thread.position.top->start);
}

void endWait(Wait wait, std::uint64_t lock) {
  Teams *teams = ownTeams();
  if (teams == nullptr)
    return;
  ThreadRecord &record = *tickwood_thread.record();
  if (wait == Wait::Join && teams->isWorker()) {
    endJoin(record, teams->join);
    return;
  }
  if (teams->tokens.empty())
    return;
  const Token token = teams->tokens.back();
  teams->tokens.pop_back();
  const EndedCall call = token != 0 ? endTimedCall(token) : EndedCall();
  if (wait < Wait::Critical) {
    change(State::Waiting, State::Working, call.path != nullptr ? call.end : clock::now());
  } else if (auto *activity = record.partIfAny<TeamActivity>();
             activity != nullptr && call.path != nullptr) {
    Relaxed<blame::Member> &holder = holders[lock % holders.size()];
    activity->waited(call.start, call.end, holder - 1, Activity::Wait::Passing);
    holder = record.threadNumber + 1;
  }
}

bool suspendWait() {
  Teams *teams = ownTeams();
  auto *activity = teams != nullptr ? tickwood_thread.record()->partIfAny<TeamActivity>() : nullptr;
  if (activity == nullptr || activity->state() != State::Waiting)
    return false;
  const Ticks now = clock::now();
  activity->become(State::Working, now);
  if (teams->isAtJoin())
    teams->join.beforeTasks += elapsed(teams->join.since, now);
  return true;
}

void resumeWait() {
  Teams *teams = ownTeams();
  if (teams == nullptr)
    return;
  const Ticks now = clock::now();
  if (teams->isAtJoin())
    teams->join.since = now;
  change(State::Working, State::Waiting, now);
}

Observer &teamWaits() {
  static constinit TeamWaits instance;
  return instance;
}

} // namespace tickwood::runtime::openmp
