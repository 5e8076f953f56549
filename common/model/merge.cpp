#include "common/model/merge.h"

#include "common/model/load.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tickwood {
namespace {

void operator+=(FunctionSpread &into, const FunctionSpread &other) {
  into.total += other.total;
  into.self += other.self;
}

/// Adds `other[i]` to `into[places[i]]`. An entry that one side lacks is that side's zero.
template <typename Spread>
void mergeSpreads(std::vector<Spread> &into, const Spread &intoZero, std::span<const Spread> other,
                  const Spread &otherZero, std::span<const std::uint32_t> places,
                  std::size_t mergedSize) {
  into.resize(mergedSize, intoZero);
  std::vector<const Spread *> addends(mergedSize, &otherZero);
  for (std::size_t index = 0; index < other.size(); ++index)
    addends[places[index]] = &other[index];
  for (std::size_t index = 0; index < mergedSize; ++index)
    into[index] += *addends[index];
}

FunctionSpread idleOn(std::uint32_t rank) {
  return {RankSpread::of(0, rank), RankSpread::of(0, rank)};
}

/// All but the spreads of functions.
void mergeRanks(Totals &into, const Totals &other, std::span<const FunctionIndex> functionMap) {
  const std::vector<PathIndex> places = into.tree.merge(other.tree, functionMap);
  mergeSpreads<RankSpread>(into.pathSpreads, RankSpread::of(0, into.firstRank), other.pathSpreads,
                           RankSpread::of(0, other.firstRank), places, into.tree.size());
  mergeLoads(into, other);
  into.wallTime += other.wallTime;
  into.peakMemory += other.peakMemory;
  into.overhead += other.overhead;
  into.ranks += other.ranks;
  into.threads += other.threads;
  into.firstRank = std::min(into.firstRank, other.firstRank);
}

Totals totalsOfRank(std::span<ProcessDetail> processes, const FunctionTable &functions,
                    LoneTree loneTree) {
  const std::uint32_t rank = processes.front().rank;
  Totals totals{.ranks = 1, .firstRank = rank};
  // The others are its forked children.
  measureLoads(totals, processes.front(), functions);
  double wallTime = 0;
  double peakMemory = 0;
  for (ProcessDetail &process : processes) {
    wallTime = std::max(wallTime, process.wallTime);
    peakMemory = std::max(peakMemory, process.peakMemory);
    totals.overhead += process.overhead;
    for (ThreadDetail &thread : process.threads) {
      if (loneTree == LoneTree::Move && processes.size() == 1 && process.threads.size() == 1)
        std::swap(totals.tree, thread.tree);
      else
        totals.tree.merge(thread.tree);
      totals.threads += thread.threadCount;
    }
  }
  totals.wallTime = RankSpread::of(wallTime, rank);
  totals.peakMemory = RankSpread::of(peakMemory, rank);

  const std::vector<double> seconds = totals.tree.totals();
  totals.pathSpreads.reserve(seconds.size());
  for (const double total : seconds)
    totals.pathSpreads.push_back(RankSpread::of(total, rank));
  return totals;
}

/// Adds up the ranks in order. Most functions of a large program are never called, so a rank costs
/// time only for those that it has called.
class FunctionSpreads {
public:
  explicit FunctionSpreads(FunctionIndex count) : spreads(count), ranksCovered(count) {}

  void add(const Totals &ofRank) {
    const CallTree &tree = ofRank.tree;
    const std::vector<bool> outermost = tree.outermost();
    std::unordered_map<FunctionIndex, std::pair<double, double>> called;
    for (PathIndex path = 1; path < tree.size(); ++path) {
      auto &[total, self] = called[tree[path].function];
      total += outermost[path] ? ofRank.pathSpreads[path].sum : 0;
      self += tree[path].metrics.self;
    }
    for (const auto &[function, seconds] : called) {
      coverIdleRanks(function);
      cover(function,
            {RankSpread::of(seconds.first, ofRank.firstRank),
             RankSpread::of(seconds.second, ofRank.firstRank)},
            ranks.size() + 1);
    }
    ranks.push_back(ofRank.firstRank);
  }

  std::vector<FunctionSpread> take() && {
    for (FunctionIndex function = 0; function < spreads.size(); ++function)
      coverIdleRanks(function);
    return std::move(spreads);
  }

private:
  void cover(FunctionIndex function, const FunctionSpread &spread, std::size_t rankCount) {
    if (std::exchange(ranksCovered[function], rankCount) == 0)
      spreads[function] = spread;
    else
      spreads[function] += spread;
  }

  /// The first stands for them all, since ties go to the lowest rank.
  void coverIdleRanks(FunctionIndex function) {
    if (ranksCovered[function] < ranks.size())
      cover(function, idleOn(ranks[ranksCovered[function]]), ranks.size());
  }

  std::vector<FunctionSpread> spreads;
  std::vector<std::uint32_t> ranksCovered;
  std::vector<std::uint32_t> ranks;
};

void keepLatestInRankOrder(std::vector<ProcessDetail> &processes) {
  const auto identity = [](const ProcessDetail &process) {
    return std::tie(process.rank, process.startTime, process.pid, process.host);
  };
  std::ranges::sort(processes, {}, [&](const ProcessDetail &process) {
    return std::pair{identity(process), -process.wallTime};
  });
  processes.erase(std::ranges::unique(processes, {}, identity).begin(), processes.end());
}

/// Adds what the trees of `other` refer to. Returns where each of its functions went.
std::vector<FunctionIndex> addTables(Profile &into, const Profile &other) {
  into.spots.insert(other.spots.begin(), other.spots.end());
  into.binaries.insert(other.binaries.begin(), other.binaries.end());
  for (const std::string &note : other.run.notes)
    into.run.addNote(note);
  return into.functions.add(other.functions);
}

} // namespace

void mergeTotals(Profile &into, const Profile &other) {
  if (other.totals.firstRank < into.totals.firstRank)
    for (const std::string &note : std::exchange(into.run, other.run).notes)
      into.run.addNote(note);
  const std::vector<FunctionIndex> functionMap = addTables(into, other);
  mergeSpreads<FunctionSpread>(into.totals.functionSpreads, idleOn(into.totals.firstRank),
                               other.totals.functionSpreads, idleOn(other.totals.firstRank),
                               functionMap, into.functions.size());
  mergeRanks(into.totals, other.totals, functionMap);
}

void addProcesses(Profile &into, const Profile &other) {
  const std::vector<FunctionIndex> functionMap = addTables(into, other);
  for (const ProcessDetail &process : other.processes)
    for (ThreadDetail &thread : into.processes.emplace_back(process).threads) {
      CallTree renumbered;
      renumbered.merge(thread.tree, functionMap);
      thread.tree = std::move(renumbered);
    }
}

void computeTotals(Profile &profile, LoneTree loneTree) {
  keepLatestInRankOrder(profile.processes);
  FunctionSpreads functionSpreads(profile.functions.size());
  profile.totals = {.pathSpreads{RankSpread{}}};
  for (std::span<ProcessDetail> rest = profile.processes; !rest.empty();) {
    const auto nextRank =
        std::ranges::upper_bound(rest, rest.front().rank, {}, &ProcessDetail::rank);
    Totals rankTotals = totalsOfRank({rest.begin(), nextRank}, profile.functions, loneTree);
    functionSpreads.add(rankTotals);
    if (profile.totals.ranks == 0)
      profile.totals = std::move(rankTotals);
    else
      mergeRanks(profile.totals, rankTotals, {});
    rest = {nextRank, rest.end()};
  }
  profile.totals.functionSpreads = std::move(functionSpreads).take();
}

} // namespace tickwood
