#include "common/analysis/findings.h"

#include "common/analysis/blame_findings.h"
#include "common/analysis/cause_findings.h"
#include "common/analysis/display_names.h"
#include "common/analysis/efficiency.h"
#include "common/analysis/text_table.h"
#include "common/model/load.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

constexpr double countedCallCost = 1e-9;
constexpr double noticeableShare = 0.01;
constexpr double largeCostShare = 0.05;
constexpr double largeWaitingShare = 0.1;
constexpr double evenBalance = 0.97;
constexpr double leastCostShown = 0.001;
constexpr std::size_t maxListed = 3;
constexpr std::size_t maxQuotedLength = 120;

/// Of `file:line: rule`.
std::string_view withoutDirectory(std::string_view rule) {
  return rule.substr(rule.rfind('/', rule.find(": ")) + 1);
}

std::string firstFew(const std::vector<std::string> &items) {
  std::string text;
  for (const std::string &item : firstOf(items, maxListed))
    text += (text.empty() ? "" : "; ") + elide(printable(item), maxQuotedLength);
  return items.size() > maxListed ? fmt::format("{}; and {} more", text, items.size() - maxListed)
                                  : text;
}

class Finder {
public:
  Finder(const Profile &profile, std::span<const FunctionStatistics> functions)
      : profile(profile), totals(profile.totals), functions(functions) {
    for (const FunctionStatistics &statistics : functions)
      measured += statistics.self.seconds;
  }

  void addMissingRanks() {
    if (totals.ranks < profile.run.jobSize)
      warn(fmt::format("This profile holds only {} of the job's {} ranks. If the others left "
                       "files, join them with tickwood merge.",
                       totals.ranks, profile.run.jobSize));
  }

  void addNotes() {
    for (const std::string &note : profile.run.notes)
      warn(printable(note));
  }

  /// Returns whether there were any.
  bool add(std::vector<Finding> more) {
    std::ranges::move(more, std::back_inserter(findings));
    return !more.empty();
  }

  /// From totals alone, where no waiting was traced to its cause.
  void addSlowestRank(const Imbalance &imbalance) {
    if (const std::optional<UnevenFunction> &cause = imbalance.cause) {
      findings.push_back({fmt::format("Rank {} is the slowest: {} above the mean in ",
                                      cause->self.maxRank, formatSeconds(cause->excess)),
                          cause->function, ".", true});
      return;
    }
    const std::optional<Efficiency> efficiency = efficiencyOf(totals);
    if (totals.ranks < 2 || !efficiency)
      return;
    const RankSpread &work = totals.load.outsideMpi;
    const double excess = work.max - perRank(work.sum, totals);
    if (efficiency->loadBalance < evenBalance && excess > noticeableShare * totals.wallTime.max)
      warn(fmt::format(
          "Rank {} is the slowest: {} above the mean outside MPI, spread over many functions.",
          work.maxRank, formatSeconds(excess)));
    // Ranks that take turns in being late have equal totals, and show only in their waiting.
    else if (efficiency->loadBalance * efficiency->communication > 1 - largeWaitingShare)
      findings.push_back({"No imbalance between ranks costs a noticeable part of the run."});
  }

  void addSlowestThread() {
    if (const std::optional<UnevenRegion> region = findUnevenRegion(profile))
      findings.push_back(
          {fmt::format("Thread {}{} is the slowest in ", region->thread,
                       totals.ranks > 1 ? fmt::format(" of rank {}", region->rank) : ""),
           region->function,
           fmt::format(": {}, against a mean of {} over {} threads.", formatSeconds(region->max),
                       formatSeconds(region->mean), region->threads),
           true});
  }

  void addWaiting() {
    double waiting = 0;
    double forOthers = 0;
    const FunctionStatistics *longest = nullptr;
    for (const FunctionStatistics &call : functions)
      if (isCommunication(profile.functions[call.function])) {
        waiting += call.self.seconds;
        forOthers += call.counters[Counter::Wait];
        if (longest == nullptr || isHotter(call, *longest))
          longest = &call;
      }
    if (waiting <= noticeableShare * measured)
      return;
    const RankSpread &spread = totals.functionSpreads[longest->function].self;
    findings.push_back(
        {forOthers > 0
             ? fmt::format(
                   "MPI takes {} per rank ({}%): {} of waiting and {} of transfer. Most is in ",
                   formatSeconds(perRank(waiting, totals)), formatShare(waiting, measured),
                   formatSeconds(perRank(forOthers, totals)),
                   formatSeconds(perRank(std::max(0.0, waiting - forOthers), totals)))
             : fmt::format("Waiting and communicating in MPI takes {} per rank ({}%), most in ",
                           formatSeconds(perRank(waiting, totals)), formatShare(waiting, measured)),
         longest->function,
         totals.ranks > 1
             ? fmt::format(", where rank {} waits longest ({}) and rank {} least ({}).",
                           spread.maxRank, formatSeconds(spread.max), spread.minRank,
                           formatSeconds(spread.min))
             : ".",
         waiting > largeWaitingShare * measured});
  }

  void addLiveObjects() {
    std::vector<std::string> alive;
    for (const ObjectCounts &counts : objectTotals(profile))
      if (counts.created > counts.destroyed)
        alive.push_back(fmt::format("{} {}", counts.created - counts.destroyed, counts.type));
    if (!alive.empty())
      findings.push_back({fmt::format("Still alive at the end: {}.", firstFew(alive))});
  }

  void addUnmatchedRules() {
    const std::vector<std::string> &rules = profile.run.unmatchedRules;
    for (const std::string &rule : firstOf(rules, maxListed))
      warn("Matched no function: " + elide(printable(withoutDirectory(rule)), maxQuotedLength));
    if (rules.size() > maxListed)
      warn(fmt::format("Nor did {}; --format json lists all.",
                       counted(rules.size() - maxListed, "other rule")));
  }

  void addCostOfMeasuring() {
    const double cost = measuringCost(profile, functions);
    const double whole = std::max(totals.wallTime.sum, measured);
    if (perRank(cost, totals) < leastCostShown || whole == 0)
      return;
    // The rest is that of starting and of samples, which no filter lowers.
    const bool isLarge =
        std::min(cost, costOfCalls(functions, profile.run)) > largeCostShare * whole;
    findings.push_back(
        {.before = fmt::format(
             "Measuring cost an estimated {}{} ({}%).{}", formatSeconds(perRank(cost, totals)),
             totals.ranks > 1 ? " per rank" : "", formatShare(std::min(cost, whole), whole),
             isLarge ? " For a filter that lowers it: tickwood suggest" : ""),
         .isWarning = isLarge});
  }

  std::vector<Finding> take() { return std::move(findings); }

private:
  void warn(std::string text) {
    findings.push_back({.before = std::move(text), .isWarning = true});
  }

  const Profile &profile;
  const Totals &totals;
  std::span<const FunctionStatistics> functions;
  double measured = 0; ///< Seconds, over all ranks and threads.
  std::vector<Finding> findings;
};

} // namespace

double measuringCost(const FunctionStatistics &statistics, const RunInfo &run) {
  return (static_cast<double>(statistics.calls) * countedCallCost) +
         (static_cast<double>(statistics.timed.count) * run.timedCallCost);
}

double costOfCalls(std::span<const FunctionStatistics> functions, const RunInfo &run) {
  double cost = 0;
  for (const FunctionStatistics &statistics : functions)
    cost += measuringCost(statistics, run);
  return cost;
}

double measuringCost(const Profile &profile, std::span<const FunctionStatistics> functions) {
  return profile.totals.overhead > 0 ? profile.totals.overhead
                                     : costOfCalls(functions, profile.run);
}

std::vector<std::string> sentencesOf(const Profile &profile, std::span<const Finding> findings) {
  std::vector<FunctionIndex> named;
  for (const Finding &finding : findings)
    if (finding.function != noFunction)
      named.push_back(finding.function);
  const std::vector<std::string> names =
      displayNames(profile.functions, named,
                   calledFunctions(profile.functions, profile.totals.tree), unlimitedName);
  std::vector<std::string> sentences;
  for (auto name = names.begin(); const Finding &finding : findings)
    sentences.push_back(finding.before + (finding.function == noFunction ? "" : *name++) +
                        finding.after);
  return sentences;
}

std::vector<Finding> findWhatMatters(const Profile &profile,
                                     std::span<const FunctionStatistics> functions,
                                     const Imbalance &imbalance, bool isWhole) {
  Finder finder(profile, functions);
  if (isWhole)
    finder.addMissingRanks();
  finder.addNotes();
  // What others waited for means little without those others.
  const bool hasAll = isWhole && profile.totals.ranks >= profile.run.jobSize;
  if (!hasAll || !finder.add(findLateRanks(profile, functions)))
    finder.addSlowestRank(imbalance);
  if (hasAll && profile.totals.load.threads > profile.totals.ranks)
    finder.add(findIdleThreads(profile, functions));
  else
    finder.addSlowestThread();
  finder.add(findCauses(profile, functions));
  finder.addWaiting();
  if (isWhole) {
    finder.addLiveObjects();
    finder.addUnmatchedRules();
  }
  // A process knows only its whole overhead, and not that of a stage or a thread.
  if (isWhole || profile.totals.overhead == 0)
    finder.addCostOfMeasuring();
  return finder.take();
}

} // namespace tickwood
