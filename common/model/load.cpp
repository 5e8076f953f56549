#include "common/model/load.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tickwood {
namespace {

/// For each path of the first thread, how many other threads had nothing to do while it ran.
std::vector<double> idleThreads(const CallTree &tree, const FunctionTable &functions,
                                double workers) {
  const std::vector<double> totals = tree.totals();
  const auto isKind = [&](PathIndex path, FunctionKind kind) {
    return functions[tree[path].function].kind == kind;
  };
  std::vector<double> inBodies(tree.size());
  std::vector<double> inWaits(tree.size());
  for (PathIndex path = 1; path < tree.size(); ++path) {
    inBodies[tree[path].parent] += isKind(path, FunctionKind::OpenMp) ? totals[path] : 0;
    inWaits[tree[path].parent] += isKind(path, FunctionKind::Wait) ? totals[path] : 0;
  }
  std::vector<double> idle(tree.size(), workers);
  const auto subtractBusy = [&](PathIndex path, PathIndex opener, double seconds) {
    if (seconds > 0)
      idle[path] = std::max(
          0.0, idle[path] - (tree[opener].metrics.counters[Counter::WorkerTime] / seconds));
  };
  for (PathIndex path = 1; path < tree.size(); ++path) {
    const PathIndex parent = tree[path].parent;
    idle[path] = idle[parent];
    if (inBodies[parent] > 0 &&
        (isKind(path, FunctionKind::OpenMp) || isKind(path, FunctionKind::Wait)))
      subtractBusy(path, parent, inBodies[parent] + inWaits[parent]);
    // Where a region's body has no row, any of its opener's time may be in it.
    if (inBodies[path] == 0)
      subtractBusy(path, path, totals[path]);
  }
  // Starting and ending a region is its opener's own time, but is not serial code.
  for (PathIndex path = 1; path < tree.size(); ++path)
    if (const Metrics &opener = tree[path].metrics; inBodies[path] > 0 && opener.self > 0) {
      const double beyondBodies =
          opener.counters[Counter::WorkerTime] - (idle[path] * (inBodies[path] + inWaits[path]));
      idle[path] = std::clamp(idle[path] - (beyondBodies / opener.self), 0.0, idle[path]);
    }
  return idle;
}

/// Samples blur the border between serial and parallel code, but the sum of idle time is measured.
void limitToMeasured(std::vector<double> &idle, const CallTree &tree, double workers) {
  double charged = 0;
  double measured = 0;
  for (PathIndex path = 1; path < tree.size(); ++path) {
    const Metrics &metrics = tree[path].metrics;
    charged += idle[path] * metrics.self;
    measured += (workers * metrics.self) - metrics.counters[Counter::WorkerTime];
  }
  if (charged > std::max(measured, 0.0))
    for (double &threads : idle)
      threads *= std::max(measured, 0.0) / charged;
}

/// The sums over one rank's paths in a stage, or in all.
struct Sums {
  // Of the first thread.
  double elapsed = 0;
  double inMpi = 0;
  double workerTime = 0;
  // Of all threads.
  double teamIdle = 0;
  double scheduling = 0;
  double caused = 0;

  void add(const Function &function, const Metrics &metrics, bool isFirstThread) {
    if (isFirstThread && (function.kind != FunctionKind::Mpi || isCommunication(function))) {
      elapsed += metrics.self;
      inMpi += isCommunication(function) ? metrics.self : 0;
      workerTime += metrics.counters[Counter::WorkerTime];
    }
    teamIdle += function.kind == FunctionKind::Wait ? metrics.self : 0;
    scheduling += metrics.counters[Counter::Scheduling];
    caused += causedInRanks(metrics.counters);
  }

  [[nodiscard]] Load load(std::string_view stage, const ProcessDetail &process) const {
    const double outsideMpi = std::max(0.0, elapsed - inMpi);
    const double teamSize = std::max(process.teamSize, 1U);
    return {.stage = std::string(stage),
            .elapsed = RankSpread::of(elapsed, process.rank),
            .outsideMpi = RankSpread::of(outsideMpi, process.rank),
            .caused = RankSpread::of(caused, process.rank),
            .threads = teamSize,
            .threadTime = teamSize * outsideMpi,
            .serialIdle = std::max(0.0, ((teamSize - 1) * outsideMpi) - workerTime),
            .teamIdle = teamIdle,
            .scheduling = scheduling};
  }
};

void add(Load &into, const Load &other) {
  into.elapsed += other.elapsed;
  into.outsideMpi += other.outsideMpi;
  into.caused += other.caused;
  into.threads += other.threads;
  into.threadTime += other.threadTime;
  into.serialIdle += other.serialIdle;
  into.teamIdle += other.teamIdle;
  into.scheduling += other.scheduling;
}

Load &loadOfStage(Totals &totals, const std::string &stage) {
  const auto found = std::ranges::lower_bound(totals.stageLoads, stage, {}, &Load::stage);
  if (found != totals.stageLoads.end() && found->stage == stage)
    return *found;
  const RankSpread zero = RankSpread::of(0, totals.firstRank);
  return *totals.stageLoads.insert(
      found, {.stage = stage, .elapsed = zero, .outsideMpi = zero, .caused = zero});
}

void keepWorst(std::vector<Culprit> &culprits) {
  const auto subject = [](const Culprit &culprit) {
    return std::tie(culprit.function, culprit.isThread);
  };
  std::ranges::sort(culprits, {}, [&](const Culprit &culprit) {
    return std::tuple(subject(culprit), -culprit.seconds, culprit.rank, culprit.thread);
  });
  culprits.erase(std::ranges::unique(culprits, {}, subject).begin(), culprits.end());
}

void addCulprits(std::vector<Culprit> &culprits, std::uint32_t rank, const ThreadDetail &thread,
                 const FunctionTable &functions) {
  std::map<std::pair<FunctionIndex, bool>, double> caused;
  for (const auto &[parent, function, metrics] : thread.tree.paths())
    if (metrics.counters[Counter::CausedWait] > 0) {
      caused[{function, false}] += causedInRanks(metrics.counters);
      caused[{function, true}] += metrics.counters[Counter::TeamWait];
    }
  for (const auto &[subject, seconds] : caused)
    if (seconds > 0)
      culprits.push_back(
          {functions[subject.first].id, subject.second, rank, thread.number, seconds});
}

} // namespace

bool isCommunication(const Function &function) {
  return function.kind == FunctionKind::Mpi && !function.name.starts_with("MPI_Init") &&
         function.name != "MPI_Finalize";
}

double causedInRanks(const Counters &counters) {
  constexpr double roundingError = 1e-9;
  const double seconds =
      counters[Counter::CausedWait] - counters[Counter::SerialWait] - counters[Counter::TeamWait];
  return seconds > roundingError ? seconds : 0;
}

void countThreadWaits(ProcessDetail &process, const FunctionTable &functions) {
  const double workers = process.teamSize - 1;
  for (ThreadDetail &thread : process.threads) {
    CallTree &tree = thread.tree;
    std::vector<double> idle(tree.size());
    if (&thread == &process.threads.front() && workers > 0) {
      idle = idleThreads(tree, functions, workers);
      limitToMeasured(idle, tree, workers);
    }
    for (PathIndex path = 1; path < tree.size(); ++path) {
      const Function &function = functions[tree[path].function];
      Counters &counters = tree.metrics(path).counters;
      const double self = tree[path].metrics.self;
      if (function.kind == FunctionKind::Wait)
        counters.add(Counter::Wait, self);
      // Samples have brought it a share of its caller's blame, as in a loop that polls.
      if (isWaitingRow(function)) {
        for (const Counter blame : {Counter::CausedWait, Counter::TeamWait})
          counters.take(blame, counters[blame]);
        continue;
      }
      const double serial = self * idle[path];
      counters.add(Counter::SerialWait, serial);
      counters.add(Counter::CausedWait, (counters[Counter::CausedWait] * workers) + serial +
                                            counters[Counter::TeamWait]);
    }
  }
}

void measureLoads(Totals &totals, const ProcessDetail &process, const FunctionTable &functions) {
  Sums whole;
  std::map<std::string_view, Sums> byStage;
  bool seesAllWork = true;
  for (const ThreadDetail &thread : process.threads) {
    const bool isFirst = &thread == &process.threads.front();
    std::vector<Sums *> stages(thread.tree.size(), &byStage[mainStageName]);
    for (PathIndex path = 1; path < thread.tree.size(); ++path) {
      const auto &[parent, index, metrics] = thread.tree[path];
      const Function &function = functions[index];
      stages[path] = function.stage.empty() ? stages[parent] : &byStage[function.stage];
      stages[path]->add(function, metrics, isFirst);
      whole.add(function, metrics, isFirst);
      seesAllWork &= !isFirst || parent != rootPath || function.kind != FunctionKind::Mpi;
    }
    addCulprits(totals.culprits, process.rank, thread, functions);
  }
  keepWorst(totals.culprits);
  // The tree holds less than the job's time where it was narrowed or paused.
  if (process.jobTime > 0)
    whole.elapsed = seesAllWork ? std::min(whole.elapsed, process.jobTime) : process.jobTime;
  totals.load = whole.load("", process);
  for (const auto &[stage, sums] : byStage)
    totals.stageLoads.push_back(sums.load(stage, process));
}

void mergeLoads(Totals &into, const Totals &other) {
  add(into.load, other.load);
  for (const Load &load : other.stageLoads)
    add(loadOfStage(into, load.stage), load);
  into.culprits.insert(into.culprits.end(), other.culprits.begin(), other.culprits.end());
  keepWorst(into.culprits);
}

} // namespace tickwood
