#pragma once

#include "common/model/profile.h"
#include "runtime/state/rank_tree.h"
#include "runtime/tree/thread_record.h"

#include <span>

namespace tickwood::runtime {

/// How the layers above the process's state hear of its life, without its knowing them.
/// Each is called inside a RuntimeScope and, unless it says otherwise, with no lock held.
class Observer {
public:
  /// On the thread itself, at its first call and after its last.
  virtual void threadStarted() {}
  virtual void threadEnding() {}

  // These three come with Process::mutex held.
  virtual void functionAdded(FunctionIndex /*index*/, const Function & /*function*/,
                             bool /*isMark*/) {}
  virtual void recordCreated(ThreadRecord & /*record*/) {}
  virtual void recordRecycled(ThreadRecord & /*record*/) {}

  /// With all of the process's locks held but the heap's. The second comes in both processes.
  virtual void beforeFork() {}
  virtual void afterFork() {}
  virtual void becomeChild() {}

  /// Every few milliseconds while some thread runs, perhaps from a signal handler. Before a long
  /// wait, `idleSeconds` says that the next may be that far off.
  virtual void tick(double /*idleSeconds*/) {}

  /// Before a profile is taken, to hand over anything that is still under way.
  virtual void flush() {}
  /// Likewise, but only where the thread cannot be in a signal handler.
  virtual void flushLibraries() {}
  /// Adds to the profile of this process. With both of its mutexes held.
  virtual void collect(Profile & /*profile*/) {}
  /// Inside MPI_Finalize, on every rank. May add lines for the job's summary.
  virtual void finishJob(const RankTree & /*ranks*/, std::string & /*lines*/) {}
  /// As the process ends, with Process::outputMutex held. May add lines for the summary.
  virtual void end(const Profile & /*profile*/, std::string & /*lines*/) {}

protected:
  ~Observer() = default;
};

/// For good.
[[gnu::visibility("default")]] void addObserver(Observer &observer) asm("tickwood_add_observer");
std::span<Observer *const> observers();

template <typename... Parameters>
void notify(void (Observer::*event)(Parameters...), auto &&...arguments) {
  for (Observer *observer : observers())
    (observer->*event)(arguments...);
}

/// Calls Observer::tick, unless that is under way or was just done. Needs a RuntimeScope.
void tick(double idleSeconds = 0);

} // namespace tickwood::runtime
