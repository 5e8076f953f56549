#include "runtime/lifetime/endings.h"

#include "common/format/profile_file.h"
#include "runtime/os/private_process.h"
#include "runtime/os/shared_file.h"
#include "runtime/os/streams.h"
#include "runtime/output/collection.h"
#include "runtime/output/rank_merge.h"
#include "runtime/output/summary_output.h"
#include "runtime/output/symbols.h"
#include "runtime/sampling/laps.h"
#include "runtime/sources/api.h"
#include "runtime/sources/labels.h"
#include "runtime/sources/whole_program.h"
#include "runtime/state/process.h"
#include "runtime/trace/lifetime.h"

#include <fmt/format.h>

#include <mutex>
#include <ranges>

#include <dlfcn.h>

namespace tickwood::runtime {
namespace {

/// What MPI_Finalize has left for the end of the process.
struct FinishedJob {
  std::string path; ///< Empty if the ranks could not share a file.
  std::string summary;
  std::uint64_t calls = 0;
  double workTime = 0;
};

/// Later work than this, without a single new call, is worth adding to a job's file.
constexpr double notableSeconds = 0.5;

// Process::outputMutex guards these.
constinit FinishedJob *finishedJob = nullptr;
constinit bool hasFinished = false;
constinit double latestAbnormalSave = -1;

std::uint64_t callsIn(const Profile &profile) {
  std::uint64_t calls = 0;
  for (const ThreadDetail &thread : profile.processes.front().threads)
    for (const CallPath &path : thread.tree.paths())
      calls += path.metrics.calls;
  return calls;
}

/// The first thread's seconds outside MPI, whose ending can take long in a large job.
double workTimeIn(const Profile &profile) {
  double seconds = 0;
  for (const ThreadDetail &thread : profile.processes.front().threads | std::views::take(1))
    for (const CallPath &path : thread.tree.paths().subspan(1))
      seconds += profile.functions[path.function].kind != FunctionKind::Mpi ? path.metrics.self : 0;
  return seconds;
}

bool isInJobFile() { return finishedJob != nullptr && !finishedJob->path.empty(); }

std::string saveOwnFile(const Profile &profile, Owner owner) {
  return process().store.save(encodeProfile(profile), owner, process().place);
}

/// Work after MPI_Finalize goes at the end of the job's file, and replaces this rank's detail.
std::string addToJobFile(const Profile &profile) {
  const bool hasNews = callsIn(profile) != finishedJob->calls ||
                       !profile.processes.front().ending.empty() ||
                       workTimeIn(profile) > finishedJob->workTime + notableSeconds;
  if (hasNews && !appendToSharedFile(finishedJob->path, encodePart(profile, PartContent::Processes),
                                     process().place.size))
    return saveOwnFile(profile, Owner::Process);
  process().store.removeOwnFile();
  return finishedJob->path;
}

/// A forked child that did nothing, or a program that is not instrumented and only uses MPE.
bool isPointless(const Profile &profile) {
  return (process().place.isForked || tracing::servesOnlyMpe()) && callsIn(profile) == 0;
}

struct Saved {
  Profile profile;
  std::string path;  ///< Empty if there was nothing to save, or no place for it.
  std::string lines; ///< For the summary, from the observers.
};

Saved save(std::string_view ending) {
  const PlaceInJob &place = process().place;
  const bool isSnapshot = ending == "snapshot";
  Saved saved;
  if (isBystander(ending == "exec"))
    return saved;
  withSpareDescriptors([&] {
    saved.profile = collectProfile(ending);
    const bool isIdle = isPointless(saved.profile);
    if (!isSnapshot && !(isIdle && place.isForked))
      notify(&Observer::end, saved.profile, saved.lines);
    if (isIdle)
      return;
    // The many processes of a job leave their debug information for one report to read.
    const bool ownsRun = place.isAlone() && !isInJobFile();
    if (ownsRun && !isSnapshot)
      resolveSamples(saved.profile);
    // The program that replaces this one by exec may want the run's name.
    saved.path =
        isInJobFile() && !isSnapshot
            ? addToJobFile(saved.profile)
            : saveOwnFile(saved.profile, ownsRun && ending != "exec" ? Owner::Run : Owner::Process);
  });
  return saved;
}

void explainSeparateFiles() {
  const PlaceInJob &place = process().place;
  if (!place.sawMpi && dlsym(RTLD_DEFAULT, "PMPI_Init") != nullptr)
    tell("warning: MPI_Init did not pass through Tickwood; link with 'tickwood cc', or start the "
         "program with 'tickwood run'");
  tellUnlessQuiet(fmt::format(
      "each of the {} ranks wrote its own profile; join them with 'tickwood merge'", place.size));
}

void printJobSummary() {
  if (finishedJob != nullptr)
    printSummary(std::exchange(finishedJob->summary, ""));
}

void saveAtExit() {
  const std::lock_guard lock(process().outputMutex);
  if (std::exchange(hasFinished, true))
    return;
  labels::catchUp();
  api::reportOpenRegions();
  const PlaceInJob &place = process().place;
  auto [profile, path, lines] = save("");
  if (!place.isForked && place.rank == 0 && !profile.processes.empty() && !isPointless(profile)) {
    if (finishedJob != nullptr) {
      printJobSummary();
    } else {
      resolveSamples(profile);
      printSummary(summaryOf(profile, path, lines));
    }
    if (place.size > 1 && !isInJobFile())
      explainSeparateFiles();
  }
  discardWriteSignals();
}

void saveSnapshot() {
  const std::lock_guard lock(process().outputMutex);
  if (!hasFinished && !process().store.isStream())
    save("snapshot");
  discardWriteSignals();
}

class Snapshots final : public Observer {
  void tick(double idleSeconds) override {
    constexpr double longestInterval = 600;
    const auto interval = static_cast<double>(options().snapshotInterval);
    const double age = clock::uptime() - process().uptimeAtStart;
    // The ranks of a job start together, and should not all write in the same second.
    constexpr std::uint32_t goldenRatio = 0x9e3779b9;
    const double phase = 1 - (static_cast<double>(process().place.rank * goldenRatio) * 0x1p-33);
    // Snapshots thin out as a run gets older, since every rank writes its own.
    const double pause =
        latest == 0 ? interval * phase : std::max(interval, std::min(latest / 4, longestInterval));
    if (interval == 0 || age + idleSeconds < latest + pause ||
        (age < latest + (interval / 2) && latest != 0))
      return;
    saveSnapshot();
    latest = clock::uptime() - process().uptimeAtStart;
    if (tickwood_thread.lapDue != ThreadState().lapDue)
      startLap();
  }

  void becomeChild() override {
    latest = 0;
    finishedJob = nullptr;
    latestAbnormalSave = -1;
  }

  double latest = 0; ///< The age of the process then.
};

template <auto exec, typename... Arguments> int savingFirst(Arguments... arguments) {
  tickwood_process_ending("exec");
  return exec(arguments...);
}

[[noreturn]] void exitAtOnce(int status) {
  tickwood_process_ending("_exit");
  _exit(status);
}

} // namespace

void finishRun() {
  if (!isOwnProcess())
    return;
  // Outside the scope, so that a closed pipe raises SIGPIPE as it would have a moment later.
  if (!process().place.isForked && !isBystander(/*isAboutToExec=*/false))
    flushProgramsOutput();
  if (!inRuntime([] { saveAtExit(); }))
    writeToStream(STDERR_FILENO,
                  "tickwood: warning: memory ran out before the profile was saved\n");
}

void saveAbnormalEnding(std::string_view ending) {
  // Both the plugin and a redirection may announce one call, and execvp tries several places.
  constexpr double sameMoment = 0.002;
  if (!isOwnProcess())
    return;
  const std::lock_guard lock(process().outputMutex);
  if (hasFinished ||
      (!ending.starts_with("SIG") && clock::uptime() < latestAbnormalSave + sameMoment))
    return;
  auto [profile, path, lines] = save(ending);
  printJobSummary();
  if (!path.empty() && ending != "exec") {
    if (process().place.isAlone() && finishedJob == nullptr)
      printSummary(summaryOf(profile, path, lines));
    else
      tellUnlessQuiet(
          fmt::format("{}: the profile of process {} is {}", ending, process().pid, path));
  }
  latestAbnormalSave = clock::uptime();
}

void finishJob(const TickwoodTransport &transport) {
  RuntimeScope scope;
  std::unique_lock lock(process().outputMutex);
  Profile profile = collectProfile();
  auto *job = new FinishedJob{.calls = callsIn(profile), .workTime = workTimeIn(profile)};
  const RankTree ranks = ranksOver(transport, scope);
  lock.unlock();
  std::string lines;
  notify(&Observer::finishJob, ranks, lines);
  resolveSamples(profile, ranks);
  job->path = mergeRanks(profile, ranks);
  if (ranks.isRoot())
    job->summary = summaryOf(profile, job->path, lines);

  lock.lock();
  finishedJob = job;
  if (isInJobFile())
    process().store.removeOwnFile();
  if (hasFinished)
    printJobSummary();
  discardWriteSignals();
}

Observer &snapshots() {
  static constinit Snapshots instance;
  return instance;
}

#pragma GCC visibility push(default)
extern "C" {

void tickwood_process_ending(const char *ending) {
  if (!guest.isInRuntime && isOwnProcess())
    inRuntime([=] { saveAbnormalEnding(ending); });
}

/// The new root may have no place to write to, so what there is gets saved before.
int tickwood_chroot(const char *directory) {
  if (!isOwnProcess())
    return chroot(directory);
  inRuntime([] { saveSnapshot(); });
  const int result = chroot(directory);
  if (result == 0)
    inRuntime([] {
      const std::lock_guard lock(process().outputMutex);
      process().store.forgetPlaces();
    });
  return result;
}

} // extern "C"
#pragma GCC visibility pop

void addEndingRedirections(Redirections &redirections) {
  using List = char *const *;
  redirections.insert(redirections.end(),
                      {{_exit, exitAtOnce},
                       {chroot, tickwood_chroot},
                       {execv, savingFirst<execv, const char *, List>},
                       {execvp, savingFirst<execvp, const char *, List>},
                       {execve, savingFirst<execve, const char *, List, List>},
                       {execvpe, savingFirst<execvpe, const char *, List, List>}});
}

} // namespace tickwood::runtime
