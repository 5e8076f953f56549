#include "runtime/state/process.h"

#include "common/text/error.h"
#include "runtime/lifetime/endings.h"
#include "runtime/lifetime/fatal_signals.h"
#include "runtime/os/private_heap.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/sampling/background_thread.h"
#include "runtime/state/job_link.h"
#include "runtime/trace/events.h"
#include "runtime/trace/lifetime.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <mutex>

#include <fcntl.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

namespace tickwood::runtime {
namespace {

constinit Mutex startMutex;
constinit Process *instance = nullptr;
constinit std::atomic<bool> hasStarted = false;

/// Lasts from just before a fork until just after it. Process::outputMutex guards it.
constinit RuntimeScope *forkScope = nullptr;

std::string commandLine() {
  std::string command = File("/proc/self/cmdline", O_RDONLY).readStart();
  std::ranges::replace(command, '\0', ' ');
  return command.substr(0, command.find_last_not_of(' ') + 1);
}

std::string hostName() {
  utsname names{};
  uname(&names);
  return names.nodename;
}

void useRunFilter(FunctionRegistry &functions, const std::string &path,
                  std::vector<std::string> &warnings) {
  Filter filter = Filter::load(path);
  std::ranges::move(filter.warnings(/*hasLineTables=*/true), std::back_inserter(warnings));
  functions.useRunFilter(std::move(filter));
}

void noteIdentity(Process &process) {
  process.pid = processId();
  process.startTime = clock::nanosecondsSince1970();
  process.uptimeAtStart = clock::uptime();
}

void lockForFork() {
  RuntimeScope scope;
  instance->outputMutex.lock();
  forkScope = new RuntimeScope(std::move(scope));
  instance->mutex.lock();
  tracing::lockForFork();
  heapMutex.lock();
}

/// Returns the scope, which the caller ends when it is done.
RuntimeScope unlockAfterFork() {
  heapMutex.unlock();
  tracing::unlockAfterFork();
  instance->mutex.unlock();
  RuntimeScope scope = std::move(*std::unique_ptr<RuntimeScope>(forkScope));
  instance->outputMutex.unlock();
  return scope;
}

void becomeChild() {
  const RuntimeScope scope = unlockAfterFork();
  noteIdentity(*instance);
  instance->place.isForked = true;
  instance->store.forgetFiles();
  instance->records.keepOnlyThisThread();
  tracing::becomeChild();
  forgetBackgroundThread();
  forgetEnding();
}

void checkVersion(std::uint32_t version) {
  if (version == abi::version)
    return;
  tell(fmt::format("this program has code that another version of Tickwood instrumented (hook "
                   "version {}, runtime version {}); recompile it and its libraries",
                   version, abi::version));
  _exit(127);
}

} // namespace

Process::Process() : place(PlaceInJob::fromLauncher()) {
  // Whoever starts a set-user-ID program must not choose which files it writes.
  std::vector<std::string> warnings;
  if (getauxval(AT_SECURE) == 0 && environ != nullptr)
    warnings = parseOptions(environ, options);
  else
    options.output = "/dev/null";
  try {
    if (!options.runFilter.empty())
      useRunFilter(functions, options.runFilter, warnings);
  } catch (const Error &error) {
    warnings.push_back(fmt::format("ignoring TICKWOOD_RUN_FILTER: {}", error.what()));
  }
  clock::start(options.allowCounter);
  noteIdentity(*this);
  run = {.command = commandLine(),
         .host = hostName(),
         .startTime = static_cast<std::int64_t>(startTime / 1'000'000'000),
         .timing = options.timing,
         .clock = std::string(clock::name())};
  store.choosePlaces(options, run.host, place, warnings);
  if (place.rank == 0)
    for (const std::string &warning : warnings)
      tell("warning: " + warning);
}

void startProcess() {
  if (hasStarted)
    return;
  const std::lock_guard lock(startMutex);
  if (hasStarted)
    return;
  instance = new Process;
  if (instance->options.trace)
    tracing::startTracingCalls();
  pthread_atfork(lockForFork, [] { unlockAfterFork(); }, becomeChild);
  at_quick_exit([] { tickwood_process_ending("quick_exit"); });
  watchFatalSignals();
  startBackgroundThread();
  hasStarted = true;
}

Process &process() { return *instance; }

const Options &options() { return instance->options; }

extern "C" {

[[gnu::visibility("default")]] void tickwood_load(std::uint32_t version, abi::Descriptor *begin,
                                                  abi::Descriptor *end) {
  const RuntimeScope scope;
  checkVersion(version);
  startProcess();
  const std::lock_guard lock(instance->mutex);
  instance->functions.load({begin, end});
}

[[gnu::visibility("default")]] void tickwood_unload(std::uint32_t /*version*/,
                                                    abi::Descriptor *begin, abi::Descriptor *end) {
  withProcess([&](Process &state) { state.functions.unload({begin, end}); });
}

[[gnu::visibility("default")]] void tickwood_filter_used(std::uint64_t hash, const char *rules,
                                                         const char *matched) {
  withProcess([&](Process &state) { state.filterUsage.add(hash, rules, matched); });
}

} // extern "C"

namespace {

// A shared runtime is finalised after everything that uses it. In a static program, the lowest
// priority runs last.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
[[gnu::destructor(0)]] void atExit() {
  if (hasStarted)
    finishRun();
}

} // namespace
} // namespace tickwood::runtime
