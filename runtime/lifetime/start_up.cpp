// The start of the runtime, and of each executable or library that it serves.

#include "common/text/error.h"
#include "runtime/hooks/frames.h"
#include "runtime/hooks/jumps.h"
#include "runtime/lifetime/endings.h"
#include "runtime/lifetime/forks.h"
#include "runtime/lifetime/signals.h"
#include "runtime/os/files.h"
#include "runtime/os/streams.h"
#include "runtime/output/symbols.h"
#include "runtime/sampling/sampler.h"
#include "runtime/sources/blocking_calls.h"
#include "runtime/sources/device_time.h"
#include "runtime/sources/kernel_rows.h"
#include "runtime/sources/kokkos_tool.h"
#include "runtime/sources/labels.h"
#include "runtime/sources/objects.h"
#include "runtime/sources/openmp_waits.h"
#include "runtime/sources/rank_waits.h"
#include "runtime/sources/thread_launch.h"
#include "runtime/sources/whole_program.h"
#include "runtime/state/process.h"
#include "runtime/trace/lifetime.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/utsname.h>

namespace tickwood::runtime {
namespace {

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

void useRunFilter(Process &state, std::vector<std::string> &warnings) try {
  Filter filter = Filter::load(state.options.runFilter);
  std::ranges::move(filter.warnings(/*hasLineTables=*/true), std::back_inserter(warnings));
  state.functions.useRunFilter(std::move(filter));
} catch (const Error &error) {
  warnings.push_back(fmt::format("ignoring TICKWOOD_RUN_FILTER: {}", error.what()));
}

void checkVersion(std::uint32_t version) {
  if (version == abi::version)
    return;
  tell(fmt::format("this program has code that another version of Tickwood instrumented (hook "
                   "version {}, runtime version {}); recompile it and its libraries",
                   version, abi::version));
  _exit(127);
}

void atThreadEnd(void * /*value*/) {
  const RuntimeScope scope;
  notify(&Observer::threadEnding);
  guest.isEnding = true;
  tickwood_thread.lapDue = ThreadState().lapDue;
  if (tickwood_thread.record() != nullptr)
    withProcess([](Process & /*state*/) { retire(RecordPool::vacate()); });
  releaseRuntimeStack();
}

/// Samples keep their addresses until the profile is taken, and by then another library may be
/// there.
int watchedDlclose(void *handle) {
  std::vector<BinaryHistory::Mapping> *before = nullptr;
  inProcess([&](const Process &state) { before = new auto(state.binaries.survey()); });
  const int result = dlclose(handle);
  if (before != nullptr)
    inProcess([&](Process &state) {
      const std::unique_ptr<std::vector<BinaryHistory::Mapping>> owner(before);
      const std::vector<BinaryHistory::Mapping> after = state.binaries.survey();
      const std::lock_guard lock(state.mutex);
      state.binaries.noteUnloaded(std::move(*before), after);
    });
  return result;
}

/// Any other program starts the runtime from its own constructor.
[[gnu::constructor]] void atLoad() {
  if (std::getenv("TICKWOOD_PRELOADED_FOR") != nullptr && inProcess([](Process & /*state*/) {}))
    enterWholeProgram();
}

// A shared runtime is finalised after everything that uses it. In a static program, the lowest
// priority runs last.
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wprio-ctor-dtor"
#endif
[[gnu::destructor(0)]] void atExit() { finishRun(); }

} // namespace

void setUpProcess(Process &state) {
  reservePages();
  noteStandardStreams();
  // Whoever starts a set-user-ID program must not choose which files it writes.
  const bool isSecure = getauxval(AT_SECURE) != 0 || environ == nullptr;
  std::vector<std::string> warnings;
  state.options = parseOptions(isSecure ? nullptr : environ, ReadWhen::Running, warnings);
  if (isSecure)
    state.options.output = "/dev/null";
  if (!state.options.runFilter.empty())
    useRunFilter(state, warnings);
  clock::start(state.options.allowCounter);
  state.noteIdentity();
  state.place = PlaceInJob::fromLauncher();
  state.run = {.command = commandLine(),
               .host = hostName(),
               .startTime = static_cast<std::int64_t>(state.startTime / 1'000'000'000),
               .timing = state.options.timing,
               .clock = std::string(clock::name())};
  state.store.choosePlaces(state.options, state.run.host, state.place, warnings);
  if (state.place.rank == 0)
    for (const std::string &warning : warnings)
      tell("warning: " + warning);
}

void startServices() {
  pthread_key_create(&process().threadEndKey, atThreadEnd);
  at_quick_exit([] { tickwood_process_ending("quick_exit"); });
  watchForks();
  findSymbolReader();
  for (Observer *observer : {&watchSignals(), &sampler(), &tracing::start(), &objectCounter(),
                             &rankWaits(), &openmp::teamWaits(), &snapshots()})
    addObserver(*observer);
  // In this order, since the later ones move paths that the first looks for.
  addObserver(deviceTime());
  addObserver(kernelRows());
  addObserver(labels::rangesAcrossThreads());
  attachToKokkos();

  Redirections redirections{{dlclose, watchedDlclose}};
  for (const auto add : {addSignalRedirections, addEndingRedirections, addForkRedirections,
                         addJumpRedirections, addLaunchRedirections, addBlockingRedirections})
    add(redirections);
  redirect(std::move(redirections));
}

#pragma GCC visibility push(default)
extern "C" {

void tickwood_load(std::uint32_t version, const abi::FunctionRecord *begin,
                   const abi::FunctionRecord *end) {
  const void *caller = __builtin_return_address(0);
  inProcess([=](Process &state) {
    checkVersion(version);
    const LoadedObject object = objectAt(begin != nullptr ? begin : caller);
    const std::lock_guard lock(state.mutex);
    state.functions.load({begin, end}, object);
    noteInstrumentedBinary(object.name.empty());
  });
}

void tickwood_unload(std::uint32_t /*version*/, const abi::FunctionRecord *begin,
                     const abi::FunctionRecord *end) {
  withProcess([&](Process &state) { state.functions.unload({begin, end}); });
}

void tickwood_filter_used(std::uint64_t hash, const char *rules, const char *matched) {
  withProcess([&](Process &state) { state.filterUsage.add(hash, rules, matched); });
}

} // extern "C"
#pragma GCC visibility pop
} // namespace tickwood::runtime
