#pragma once

#include "runtime/os/runtime_scope.h"
#include "runtime/state/binaries.h"
#include "runtime/state/filter_usage.h"
#include "runtime/state/function_registry.h"
#include "runtime/state/profile_store.h"
#include "runtime/state/record_pool.h"

#include <mutex>

#include <pthread.h>

namespace tickwood::runtime {

/// The runtime's state. It is never destroyed: threads may run on while the process exits.
struct Process {
  /// At the start, and in the child of a fork.
  void noteIdentity();

  Options options;
  RunInfo run;
  std::uint32_t pid = 0;
  std::uint64_t startTime = 0;
  double uptimeAtStart = 0;
  /// Any value in it makes a thread report its end.
  pthread_key_t threadEndKey{};
  /// 0 unless the program was compiled with TICKWOOD_HEAP.
  static constinit inline std::atomic<std::int64_t> liveHeapBytes = 0;
  /// The calls that were not recorded, for lack of memory. Once there is one, no path is added.
  static constinit inline Relaxed<std::uint64_t> droppedCalls;
  /// A call has returned after its caller, or on another thread.
  static constinit inline Relaxed<bool> hasMissedFiberSwitch;

  /// Held while a profile is taken and stored, and guards `place` and `store`. Lock it first.
  Mutex outputMutex;
  PlaceInJob place;
  ProfileStore store;

  /// Guards the rest.
  Mutex mutex;
  FunctionRegistry functions;
  RecordPool records;
  BinaryHistory binaries;
  FilterUsage filterUsage;
};

/// Starts the runtime at the first call, which can come before any constructor has run.
/// Needs a RuntimeScope.
void startProcess();
bool hasProcessStarted();

/// The two halves of that. They must know every layer, so lifetime/start_up.cpp defines them.
/// The second may call into all of the runtime.
void setUpProcess(Process &state);
void startServices();

/// Needs `startProcess`.
Process &process();
inline const Options &options() { return process().options; }

/// False in the child of vfork, which borrows its parent's memory, and in that of a fork that
/// the runtime did not see.
inline bool isOwnProcess() { return hasProcessStarted() && processId() == process().pid; }

/// Runs `action` as `inRuntime` does, on the process, which is started if need be.
bool inProcess(const auto &action) {
  return inRuntime([&] {
    startProcess();
    if (!guest.isEnding)
      pthread_setspecific(process().threadEndKey, &guest);
    action(process());
  });
}

/// Likewise, with Process::mutex held.
bool withProcess(const auto &action) {
  return inProcess([&](Process &state) {
    const std::lock_guard lock(state.mutex);
    action(state);
  });
}

/// A line on standard error that stands in for a summary.
void tellUnlessQuiet(std::string_view message);

} // namespace tickwood::runtime
