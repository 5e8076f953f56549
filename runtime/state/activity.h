#pragma once

#include "common/model/blame.h"
#include "runtime/state/function_registry.h"
#include "runtime/tree/thread_record.h"

namespace tickwood::runtime {

/// The moments that are a multiple of 2^shift nanoseconds, between two on the shared clock.
struct Instants {
  std::uint64_t start = ~std::uint64_t{0};
  std::uint64_t end = 0;
  std::uint32_t shift = 0;

  /// Covers `other` too, with no more instants than a history holds.
  void add(const Instants &other);
  [[nodiscard]] double step() const {
    return static_cast<double>(std::uint64_t{1} << shift) * 1e-9;
  }
};

/// Nanoseconds on a clock that the threads and ranks of a job share. It never steps.
std::uint64_t sharedTime();
void adjustSharedTime(std::int64_t nanoseconds);

/// What one thread does as a member of a group; see blame.h. Whenever its notes fill their space,
/// every second instant is dropped. Changes of state cost little unless an instant has passed.
class Activity {
public:
  using State = blame::State;

  /// In a team, only the work within parallel regions counts.
  explicit Activity(bool isInTeam) : isInTeam(isInTeam) {}

  void start(ThreadRecord &own, State first);
  [[nodiscard]] bool hasStarted() const { return record != nullptr; }
  [[nodiscard]] State state() const { return current; }

  /// `awaited` belongs to the wait that ends.
  void become(State next, Ticks now, blame::Member awaited = blame::nobody) {
    if (current == State::Working)
      sinceSynchronising += elapsed(since, now);
    since = now;
    if (now >= due) [[unlikely]]
      noteInstants(now, awaited);
    current.store(next, std::memory_order_relaxed);
  }

  /// As a wait begins, ends the stretch of work, unless that would cost too much.
  void synchronise() {
    const Ticks latest = sinceSynchronising;
    sinceSynchronising = 0;
    inStretch += latest;
    if (inStretch >= shortestStretch) [[unlikely]]
      endStretch(2 * latest < inStretch);
  }

  enum class Wait : std::uint8_t {
    Synchronising,
    Passing,  ///< Synchronises only if it was long, as for a lock.
    Glimpsed, ///< A poll or a sample, which shows only a piece of a wait.
  };

  /// For a wait that is over.
  void waited(Ticks from, Ticks to, blame::Member awaited, Wait wait) {
    if (current != State::Working)
      return;
    from = std::max(from, since.get());
    become(State::Waiting, from);
    hasGlimpse |= wait == Wait::Glimpsed;
    if (wait != Wait::Passing || elapsed(from, to) >= shortestStretch)
      synchronise();
    become(State::Working, to, awaited);
  }

  // Any thread may call these, inside a RuntimeScope.

  /// Until now.
  [[nodiscard]] Instants instants() const;

  struct Reading {
    blame::History history;
    std::map<blame::PathKey, LivePath *> paths;
  };

  /// Its present state lasts to the end of `instants`.
  [[nodiscard]] Reading read(blame::Member member, const Instants &instants,
                             const FunctionTable &functions) const;

private:
  using PathTicks = std::vector<std::pair<LivePath *, Ticks>>;

  struct Stretch {
    PathTicks work;
    /// Where the thread stood, for work that was not timed.
    LivePath *place = nullptr;
    bool isBlend = false;
  };

  struct Moment {
    std::shared_ptr<const Stretch> stretch;
    blame::Member awaited = blame::nobody;
    State state = State::Absent;
  };

  void noteInstants(Ticks now, blame::Member awaited);
  void thinOut();
  void endStretch(bool isBlend);
  PathTicks takeWork();
  [[nodiscard]] Moment present(blame::Member awaited) const;

  // Another thread may end a worker's wait at a join; see openmp_waits.cpp.
  std::atomic<State> current = State::Absent;
  Relaxed<Ticks> since;
  Relaxed<Ticks> due = ~Ticks{0};
  Relaxed<Ticks> sinceSynchronising;
  Ticks inStretch = 0;
  Ticks shortestStretch = ~Ticks{0};
  bool hasGlimpse = false;
  bool isInTeam;
  ThreadRecord *record = nullptr;

  // TimerTree::mutex guards the rest.

  std::uint64_t startTime = 0;
  std::uint32_t shift = 0;
  std::vector<Moment> moments; ///< From the first instant after `startTime`.
  std::shared_ptr<Stretch> open;
  std::shared_ptr<Stretch> ended;
  /// By LivePath::index: self time as the latest stretch ended, and in all stretches.
  std::vector<std::pair<Ticks, Ticks>> spent;
};

/// That of the thread that started MPI.
struct RankActivity : RecordPart, Activity {
  static constexpr Slot slot = Slot::RankActivity;
  RankActivity() : Activity(false) {}
};

struct TeamActivity : RecordPart, Activity {
  static constexpr Slot slot = Slot::TeamActivity;
  TeamActivity() : Activity(true) {}
};

/// Sets a counter of each path that `reading` names to its seconds in `work`, or else to 0.
void setCounters(ThreadRecord &record, Counter counter, const Activity::Reading &reading,
                 const blame::Work &work);
void setCounter(ThreadRecord &record, LivePath &path, Counter counter, Ticks amount);

/// A sample, which stands for `seconds`, has found the thread at `path`. That is all that is seen
/// of a wait that is only counted.
void noteSampledWait(ThreadRecord &record, const LivePath &path, double seconds);

} // namespace tickwood::runtime
