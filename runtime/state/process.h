#pragma once

#include "runtime/os/runtime_scope.h"
#include "runtime/state/filter_usage.h"
#include "runtime/state/function_registry.h"
#include "runtime/state/options.h"
#include "runtime/state/profile_store.h"
#include "runtime/state/record_pool.h"

#include <mutex>

namespace tickwood::runtime {

/// The runtime's state. It is never destroyed: threads may run on while the process exits.
struct Process {
  Process();

  Options options;
  RunInfo run;
  std::uint32_t pid = 0;
  std::uint64_t startTime = 0;
  double uptimeAtStart = 0;

  /// Held while a profile is taken and stored, and guards `place` and `store`. Lock it first.
  Mutex outputMutex;
  PlaceInJob place;
  ProfileStore store;

  /// Guards the rest.
  Mutex mutex;
  FunctionRegistry functions;
  RecordPool records;
  FilterUsage filterUsage;
  std::map<std::string, std::atomic<std::int64_t>> objectTypes;
};

/// Starts the runtime at the first call, which can come before any constructor has run.
/// Needs a RuntimeScope.
void startProcess();

/// Needs `startProcess`.
Process &process();

/// Runs `action` on the process, started if need be, inside a RuntimeScope and Process::mutex.
void withProcess(const auto &action) {
  const RuntimeScope scope;
  startProcess();
  const std::lock_guard lock(process().mutex);
  action(process());
}

} // namespace tickwood::runtime
