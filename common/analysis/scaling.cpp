#include "common/analysis/scaling.h"

#include "common/analysis/matching.h"
#include "common/analysis/text_table.h"
#include "common/text/error.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tickwood {
namespace {

constexpr double majorLoss = 0.01; ///< Of the largest run's wall time.

std::uint64_t workersOf(const ScalingInput &input) {
  return input.workers.value_or(std::max<std::uint64_t>(input.profile.totals.threads, 1));
}

std::string_view programOf(const Profile &profile) {
  const std::string_view command = profile.run.command;
  return command.substr(0, command.find(' '));
}

std::string_view argumentsOf(const Profile &profile) {
  return std::string_view(profile.run.command).substr(programOf(profile).size());
}

std::string_view mainFileOf(const Profile &profile) {
  const auto found = std::ranges::find(profile.functions, "main", &Function::name);
  return found == profile.functions.end() ? "" : baseName(found->file);
}

/// Whether the other run was built with most of the functions that this one called. Any program
/// has `main` and MPI.
bool isMostlyIn(const Profile &profile, std::span<const FunctionIndex> own,
                std::vector<FunctionIndex> others) {
  std::ranges::sort(others);
  int balance = 0;
  for (const FunctionIndex index : calledFunctions(profile.functions, profile.totals.tree))
    if (const Function &function = profile.functions[index];
        function.kind == FunctionKind::Function && function.name != "main")
      balance += std::ranges::binary_search(others, own[index]) ? 1 : -1;
  return balance >= 0;
}

void requireOneProgram(const ScalingInput &a, const ScalingInput &b, const Matching &matching) {
  // Two programs on one library share most functions, and two builds of one may differ in name.
  const bool startsElsewhere = baseName(programOf(a.profile)) != baseName(programOf(b.profile)) &&
                               mainFileOf(a.profile) != mainFileOf(b.profile);
  if (startsElsewhere || !isMostlyIn(a.profile, matching.before, matching.after) ||
      !isMostlyIn(b.profile, matching.after, matching.before))
    throw Error(printable(fmt::format(
        "{} ({}) and {} ({}) are runs of different programs; a scaling study needs runs of one",
        a.file, programOf(a.profile), b.file, programOf(b.profile))));
}

void requireWholeRun(const ScalingInput &input) {
  const Profile &profile = input.profile;
  if (profile.totals.ranks < profile.run.jobSize)
    throw Error(fmt::format("{} holds only {} of its job's {} ranks; join the job's files with "
                            "tickwood merge",
                            printable(input.file), profile.totals.ranks, profile.run.jobSize));
  if (profile.totals.wallTime.max <= 0)
    throw Error(printable(input.file) + " holds no run");
}

/// By `keys[function]`: the most self time that any one thread has.
std::vector<double> longestSelfTimes(const ScalingInput &input, std::span<const FunctionIndex> keys,
                                     std::size_t keyCount) {
  const std::uint64_t sideBySide =
      std::max<std::uint64_t>(workersOf(input) / input.profile.totals.ranks, 1);
  std::vector<double> longest(keyCount);
  std::vector<double> own(keyCount);
  for (const ProcessDetail &process : input.profile.processes)
    for (const ThreadDetail &thread : process.threads) {
      const auto paths = thread.tree.paths().subspan(1);
      const auto sharers = static_cast<double>(std::min(thread.threadCount, sideBySide));
      for (const CallPath &path : paths)
        own[keys[path.function]] += ratio(path.metrics.self, sharers);
      for (const CallPath &path : paths) {
        const FunctionIndex key = keys[path.function];
        longest[key] = std::max(longest[key], std::exchange(own[key], 0));
      }
    }
  return longest;
}

class Study {
public:
  Study(std::vector<ScalingInput> inputs, ScalingMode mode)
      : inputs(std::move(inputs)), scaling{.mode = mode} {}

  Scaling run() && {
    std::ranges::for_each(inputs, requireWholeRun);
    std::ranges::sort(inputs, {}, [](const ScalingInput &input) {
      return std::pair{workersOf(input), input.profile.totals.wallTime.max};
    });
    for (const ScalingInput &input : std::span(inputs).subspan(1))
      requireOneProgram(inputs.front(), input,
                        matchFunctions(inputs.front().profile, input.profile));
    keepFastestOfEachSize();
    addRuns();
    addNotes();
    scaling.functions = inputs.back().profile.functions;
    const auto isTimed = [](const ScalingInput &input) {
      return input.profile.run.timing != Timing::Off;
    };
    if (std::ranges::all_of(inputs, isTimed))
      addFunctions();
    else
      scaling.notes.emplace_back("Timing was off in a run, so functions are not compared.");
    return std::move(scaling);
  }

private:
  void keepFastestOfEachSize() {
    const std::size_t given = inputs.size();
    inputs.erase(std::ranges::unique(inputs, {}, workersOf).begin(), inputs.end());
    if (inputs.size() == 1)
      throw Error(fmt::format(
          "all {} runs have {}; a scaling study needs different numbers of ranks or threads. "
          "To compare two runs, use tickwood diff; to give the numbers yourself, --workers",
          given, counted(workersOf(inputs.front()), inputs.front().workers ? "worker" : "thread")));
    if (inputs.size() < given)
      scaling.notes.push_back(
          fmt::format("Of runs of one size the fastest counts, which leaves out {}.",
                      counted(given - inputs.size(), "run")));
  }

  [[nodiscard]] double growthOf(const ScalingInput &input) const {
    return static_cast<double>(workersOf(input)) / static_cast<double>(workersOf(inputs.front()));
  }

  /// What perfect scaling makes of a time in the smallest run.
  [[nodiscard]] double idealOf(double seconds, const ScalingInput &input) const {
    return scaling.mode == ScalingMode::Strong ? seconds / growthOf(input) : seconds;
  }

  void addRuns() {
    const double first = inputs.front().profile.totals.wallTime.max;
    for (const ScalingInput &input : inputs) {
      const Totals &totals = input.profile.totals;
      const double efficiency = idealOf(first, input) / totals.wallTime.max;
      scaling.runs.push_back({input.file, input.profile.run.command, totals.ranks, totals.threads,
                              workersOf(input), totals.wallTime.max, efficiency * growthOf(input),
                              efficiency});
    }
    const auto areAll = [&](auto count) {
      return std::ranges::all_of(scaling.runs,
                                 [&](const ScalingRun &run) { return run.*count == run.workers; });
    };
    scaling.unit = areAll(&ScalingRun::threads) ? "thread" : "worker";
    if (areAll(&ScalingRun::ranks))
      scaling.unit = "rank";
  }

  void addNotes() {
    const auto hasOtherArguments = [&](const ScalingInput &input) {
      return argumentsOf(input.profile) != argumentsOf(inputs.front().profile);
    };
    if (scaling.mode == ScalingMode::Strong && std::ranges::any_of(inputs, hasOtherArguments))
      scaling.notes.emplace_back(
          "The runs have different arguments. If the problem grows with them, use --weak.");
    for (const ScalingInput &input : inputs) {
      const auto &processes = input.profile.processes;
      const auto last = std::ranges::max_element(processes, {}, &ProcessDetail::wallTime);
      if (last != processes.end() && !last->ending.empty())
        scaling.notes.push_back(printable(fmt::format(
            "{} was taken before a normal exit ({}), so its wall time may be too short.",
            input.file, last->ending)));
    }
  }

  /// `matching` is of `input` with the largest run.
  void addTimes(const ScalingInput &input, const Matching &matching) {
    const std::vector<double> seconds =
        longestSelfTimes(input, matching.before, matching.functions.size());
    for (FunctionScaling &row : scaling.byFunction) {
      row.self.push_back(seconds[matching.after[row.function]]);
      row.ideal.push_back(idealOf(row.self.front(), input));
    }
  }

  void addFunctions() {
    const Profile &largest = inputs.back().profile;
    const Matching withItself = matchFunctions(largest, largest);
    const std::vector<FunctionIndex> &same = withItself.after;
    std::vector<bool> isListed(same.size());
    for (const FunctionIndex function : calledFunctions(largest.functions, largest.totals.tree))
      if (!isListed[same[function]]) {
        isListed[same[function]] = true;
        scaling.byFunction.push_back({.function = function});
      }
    for (const ScalingInput &input : std::span(inputs).first(inputs.size() - 1))
      addTimes(input, matchFunctions(input.profile, largest));
    addTimes(inputs.back(), withItself);
    std::erase_if(scaling.byFunction,
                  [](const FunctionScaling &row) { return row.self.back() == 0; });
    for (FunctionScaling &row : scaling.byFunction)
      if (row.lost() >= majorLoss * largest.totals.wallTime.max)
        for (std::size_t run = inputs.size() - 1; row.ideal[run] < scalingLimit * row.self[run];
             --run)
          row.stopsAt = scaling.runs[run].workers;
    std::ranges::sort(scaling.byFunction, std::greater{}, &FunctionScaling::lost);
  }

  std::vector<ScalingInput> inputs;
  Scaling scaling;
};

} // namespace

Scaling studyScaling(std::vector<ScalingInput> inputs, ScalingMode mode) {
  if (inputs.size() < 2)
    throw Error("one run is no scaling study: name at least two profiles of one program, with "
                "different numbers of ranks or threads. To read one run, use tickwood report");
  return Study(std::move(inputs), mode).run();
}

} // namespace tickwood
