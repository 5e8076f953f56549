#include "runtime/lifetime/endings.h"

#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "runtime/lifetime/fatal_signals.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/output/collection.h"
#include "runtime/output/rank_merge.h"
#include "runtime/output/summary_output.h"
#include "runtime/sampling/background_thread.h"
#include "runtime/sources/api.h"
#include "runtime/state/job_link.h"
#include "runtime/state/process.h"
#include "runtime/trace/lifetime.h"

#include <fmt/format.h>

#include <mutex>

#include <dlfcn.h>
#include <fcntl.h>

namespace tickwood::runtime {
namespace {

/// What MPI_Finalize has left for the end of the process.
struct FinishedJob {
  std::string path; ///< Empty if the ranks could not share a file.
  std::string summary;
  std::uint64_t calls = 0;
  double wallTime = 0;
};

/// Later work than this, without a single new call, is worth adding to a job's file.
constexpr double notableSeconds = 0.5;

// Process::outputMutex guards these.
constinit FinishedJob *finishedJob = nullptr;
constinit bool hasFinished = false;

std::uint64_t callsIn(const Profile &profile) {
  std::uint64_t calls = 0;
  for (const ThreadDetail &thread : profile.processes.front().threads)
    for (const CallPath &path : thread.tree.paths())
      calls += path.metrics.calls;
  return calls;
}

bool isInJobFile() { return finishedJob != nullptr && !finishedJob->path.empty(); }

std::string saveOwnFile(const Profile &profile, Owner owner) {
  return process().store.save(encodeProfile(profile), owner, process().place);
}

/// Work after MPI_Finalize goes at the end of the job's file, and replaces this rank's detail.
std::string addToJobFile(const Profile &profile) {
  const ProcessDetail &detail = profile.processes.front();
  if (callsIn(profile) != finishedJob->calls || !detail.ending.empty() ||
      detail.wallTime > finishedJob->wallTime + notableSeconds) {
    File file(finishedJob->path, O_WRONLY | O_APPEND);
    file.append(encodePart(profile, PartContent::Processes));
    if (file.close() != 0)
      return saveOwnFile(profile, Owner::Process);
  }
  process().store.removeOwnFile();
  return finishedJob->path;
}

/// A forked child that did nothing, or a program that is not instrumented and only uses MPE.
bool isPointless(const Profile &profile) {
  return (process().place.isForked || tracing::servesOnlyMpe()) && callsIn(profile) == 0;
}

/// Returns the summary's lines about it.
std::string saveTimeline(const Profile &profile) {
  const bool isIdleChild = process().place.isForked && isPointless(profile);
  return isIdleChild ? "" : tracing::save(profile.processes.front().ending);
}

/// Returns the path; empty if there was nothing to save, or no place for it.
std::string save(Profile &profile) {
  const PlaceInJob &place = process().place;
  const std::string &ending = profile.processes.front().ending;
  if (isPointless(profile))
    return "";
  profile.run.trace = tracing::location();
  if (isInJobFile() && ending != "snapshot")
    return addToJobFile(profile);
  // The program that replaces this one by exec may want the run's name.
  const bool ownsRun = place.isAlone() && !isInJobFile() && ending != "exec";
  return saveOwnFile(profile, ownsRun ? Owner::Run : Owner::Process);
}

void explainSeparateFiles() {
  const PlaceInJob &place = process().place;
  if (!place.sawMpi && dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr)
    tell("warning: MPI_Init did not pass through Tickwood; link with 'tickwood cc', or put "
         "-ltickwood before the MPI library");
  tellUnlessQuiet(fmt::format(
      "each of the {} ranks wrote its own profile; join them with 'tickwood merge'", place.size));
}

void printJobSummary() {
  if (finishedJob != nullptr)
    printSummary(std::exchange(finishedJob->summary, ""));
}

} // namespace

void finishRun() {
  // Outside the scope, so that a closed pipe raises SIGPIPE as it would have a moment later.
  flushProgramsOutput();
  const RuntimeScope scope;
  const std::lock_guard lock(process().outputMutex);
  hasFinished = true;
  api::reportOpenRegions();
  const PlaceInJob &place = process().place;
  Profile profile = collectProfile();
  const std::string timelineNotes = saveTimeline(profile);
  const std::string path = save(profile);
  if (place.isForked) {
    if (!path.empty())
      tellUnlessQuiet(fmt::format("the profile of forked process {} is {}", process().pid, path));
  } else if (place.rank == 0 && !isPointless(profile)) {
    if (finishedJob != nullptr)
      printJobSummary();
    else
      printSummary(summaryOf(profile, path, timelineNotes));
    if (place.size > 1 && !isInJobFile())
      explainSeparateFiles();
  }
  scope.discardWriteSignals();
}

void saveAbnormalEnding(std::string_view ending) {
  const std::lock_guard lock(process().outputMutex);
  if (hasFinished)
    return;
  Profile profile = collectProfile(ending);
  const std::string timelineNotes = saveTimeline(profile);
  const std::string path = save(profile);
  printJobSummary();
  if (path.empty() || ending == "exec")
    return;
  if (process().place.isAlone() && finishedJob == nullptr)
    printSummary(summaryOf(profile, path, timelineNotes));
  else
    tellUnlessQuiet(
        fmt::format("{}: the profile of process {} is {}", ending, process().pid, path));
}

void saveSnapshot() {
  const std::lock_guard lock(process().outputMutex);
  if (hasFinished || process().store.isStream())
    return;
  Profile profile = collectProfile("snapshot");
  save(profile);
}

void forgetEnding() { finishedJob = nullptr; }

#pragma GCC visibility push(default)
extern "C" {

void tickwood_job_started(std::uint32_t rank, std::uint32_t size) {
  const RuntimeScope scope;
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  PlaceInJob &place = process().place;
  place.sawMpi = true;
  precedeFaultHandlers();
  if (size != 0)
    place = {.rank = rank, .size = size, .sawMpi = true};
}

void tickwood_job_finished(const TickwoodTransport *transport) {
  RuntimeScope scope;
  std::unique_lock lock(process().outputMutex);
  Profile profile = collectProfile();
  auto *job =
      new FinishedJob{.calls = callsIn(profile), .wallTime = profile.processes.front().wallTime};
  const RankTree ranks = ranksOver(*transport, scope);
  lock.unlock();
  const std::string timelineNotes = tracing::finishJob(ranks);
  profile.run.trace = tracing::location();
  job->path = mergeRanks(profile, ranks);
  if (ranks.isRoot())
    job->summary = summaryOf(profile, job->path, timelineNotes);

  lock.lock();
  finishedJob = job;
  if (isInJobFile())
    process().store.removeOwnFile();
  if (hasFinished)
    printJobSummary();
  scope.discardWriteSignals();
}

void tickwood_process_ending(const char *ending) {
  const RuntimeScope scope;
  startProcess();
  saveFromBackground(ending);
}

void tickwood_job_warning(const char *message) {
  const RuntimeScope scope;
  startProcess();
  if (process().place.rank == 0)
    tell(std::string("warning: ") + message);
}

} // extern "C"
#pragma GCC visibility pop
} // namespace tickwood::runtime
