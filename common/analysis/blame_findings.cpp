#include "common/analysis/blame_findings.h"

#include "common/analysis/text_table.h"
#include "common/model/load.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

/// Of the wall time.
constexpr double leastSaving = 0.03;
constexpr double leastSavedSeconds = 0.002;
/// One who causes this share of a wait is its culprit, and not just the worst of several.
constexpr double culpritShare = 2.0 / 3;
/// A function with less of the waiting gets no sentence of its own.
constexpr double namedShare = 0.25;

struct Charge {
  FunctionIndex function;
  double seconds;
};

/// The waiting of one kind, by the function that caused it.
struct Charges {
  std::vector<Charge> list; ///< The largest first.
  double sum = 0;

  Charges(std::span<const FunctionStatistics> functions, auto secondsOf) {
    for (const FunctionStatistics &statistics : functions)
      if (const double seconds = secondsOf(statistics.counters); seconds > 0) {
        list.push_back({statistics.function, seconds});
        sum += seconds;
      }
    std::ranges::sort(list, std::greater{}, &Charge::seconds);
  }

  /// Empty if the waiting is spread over many functions.
  [[nodiscard]] std::span<const Charge> major() const {
    return {list.begin(), std::ranges::find_if(list, [&](const Charge &charge) {
              return charge.seconds < namedShare * sum;
            })};
  }

  /// The fewest functions that hold nearly all of it.
  [[nodiscard]] std::size_t breadth() const {
    std::size_t count = 0;
    for (double covered = 0; count < list.size() && covered < 0.99 * sum; ++count)
      covered += list[count].seconds;
    return count;
  }
};

class BlameFinder {
public:
  BlameFinder(const Profile &profile, std::span<const FunctionStatistics> functions)
      : profile(profile), totals(profile.totals), load(totals.load), functions(functions) {}

  void addLateRanks() {
    const Charges charges(functions, causedInRanks);
    const auto outcome = [&](double seconds) {
      return fmt::format(" keeps other ranks waiting for {} in all. Balancing it would save {}.",
                         formatSeconds(seconds / perRank(load.threads, totals)), saving(seconds));
    };
    addEach(
        charges, outcome,
        [&](const Charge &charge) {
          const Culprit culprit = culpritOf(charge.function, /*isThread=*/false);
          return latenessOfRank(culprit.rank, culprit.seconds / charge.seconds);
        },
        latenessOfRank(load.caused.maxRank, ratio(load.caused.max, load.caused.sum)));
  }

  void addSerialCode() {
    const Charges charges(functions,
                          [](const Counters &counters) { return counters[Counter::SerialWait]; });
    const auto outcome = [&](double seconds) {
      return fmt::format(
          " leaves the other threads idle for {} in all. Running it on every thread would save {}.",
          formatSeconds(seconds), saving(seconds));
    };
    const std::string start = "Serial code: ";
    addEach(
        charges, outcome, [&](const Charge & /*charge*/) -> const std::string & { return start; },
        start);
  }

  void addScheduling() {
    const Charges charges(functions,
                          [](const Counters &counters) { return counters[Counter::Scheduling]; });
    if (isNoticeable(charges.sum))
      findings.push_back(
          {fmt::format("Threads take {} in all to come to parallel regions, most in ",
                       formatSeconds(charges.sum)),
           charges.list.front().function,
           fmt::format(". Fewer and larger regions would save up to {}.", saving(charges.sum)),
           true});
  }

  /// Returns the seconds that threads waited for locks.
  double addLocks() {
    const CallTree &tree = totals.tree;
    double sum = 0;
    PathIndex worst = rootPath;
    for (PathIndex path = 1; path < tree.size(); ++path)
      if (isLock(profile.functions[tree[path].function]) && tree[path].parent != rootPath) {
        sum += tree[path].metrics.self;
        worst = tree[path].metrics.self > tree[worst].metrics.self ? path : worst;
      }
    if (const double seconds = tree[worst].metrics.self; isNoticeable(seconds))
      findings.push_back(
          {fmt::format("Threads queue for {} in all at {} in ", formatSeconds(seconds),
                       profile.functions[tree[worst].function].name),
           tree[tree[worst].parent].function,
           fmt::format(". Without that they would save at least {}.", saving(seconds)), true});
    return sum;
  }

  void addLateThreads(double inLocks) {
    const Charges charges(functions,
                          [](const Counters &counters) { return counters[Counter::TeamWait]; });
    // Those who leave a lock one by one also reach the next barrier one by one.
    if (inLocks > namedShare * charges.sum)
      return;
    const auto outcome = [&](double seconds) {
      return fmt::format(" keeps other threads waiting for {} in all. Balancing it would save {}.",
                         formatSeconds(seconds), saving(seconds));
    };
    addEach(
        charges, outcome,
        [&](const Charge &charge) {
          const Culprit culprit = culpritOf(charge.function, /*isThread=*/true);
          const double share = culprit.seconds / charge.seconds;
          return lateness(
              fmt::format("thread {}{}", culprit.thread,
                          totals.ranks > 1 ? fmt::format(" of rank {}", culprit.rank) : ""),
              "threads", share);
        },
        "Threads are uneven: ");
  }

  std::vector<Finding> take() { return std::move(findings); }

private:
  static bool isLock(const Function &function) {
    return function.kind == FunctionKind::Wait &&
           (function.name == "[omp critical]" || function.name == "[omp lock]" ||
            function.name == "[omp ordered]");
  }

  [[nodiscard]] bool isNoticeable(double idleSeconds) const {
    return ratio(idleSeconds, load.threads) >
           std::max(leastSaving * load.elapsed.max, leastSavedSeconds);
  }

  [[nodiscard]] std::string saving(double idleSeconds) const {
    const double seconds = std::min(ratio(idleSeconds, load.threads), totals.wallTime.max);
    return fmt::format("{} ({}% of the wall time)", formatSeconds(seconds),
                       formatShare(seconds, totals.wallTime.max));
  }

  [[nodiscard]] Culprit culpritOf(FunctionIndex function, bool isThread) const {
    const auto found = std::ranges::find_if(totals.culprits, [&](const Culprit &culprit) {
      return culprit.function == profile.functions[function].id && culprit.isThread == isThread;
    });
    return found != totals.culprits.end() ? *found : Culprit();
  }

  static std::string lateness(std::string worst, std::string_view members, double share) {
    if (share < culpritShare)
      return fmt::format("Different {} are late (the worst, {}, causes {:.0f}%): ", members, worst,
                         100 * share);
    worst.front() = static_cast<char>(worst.front() - 'a' + 'A');
    return worst + " is the slowest: ";
  }

  /// Where work is graded, many ranks cause waiting, and yet one of them sets the pace.
  [[nodiscard]] std::string latenessOfRank(std::uint32_t rank, double share) const {
    const RankSpread &work = load.outsideMpi;
    const bool setsPace =
        rank == work.maxRank &&
        work.max - perRank(work.sum, totals) > culpritShare * ratio(load.caused.sum, load.threads);
    return lateness(fmt::format("rank {}", rank), "ranks", setsPace ? 1 : share);
  }

  /// Each sentence is a start, a subject and an outcome.
  void addEach(const Charges &charges, auto outcomeOf, auto startOf,
               const std::string &startForAll) {
    if (!isNoticeable(charges.sum))
      return;
    const std::size_t earlier = findings.size();
    double named = 0;
    for (const Charge &charge : charges.major())
      named += charge.seconds;
    for (const Charge &charge : charges.major())
      if (named > charges.sum / 2 && isNoticeable(charge.seconds))
        findings.push_back({startOf(charge), charge.function, outcomeOf(charge.seconds), true});
    if (findings.size() == earlier)
      findings.push_back(
          {fmt::format("{}work in {}, most in ", startForAll,
                       counted(charges.breadth(), "function")),
           charges.list.front().function,
           fmt::format(" ({:.0f}%),{}", 100 * charges.list.front().seconds / charges.sum,
                       outcomeOf(charges.sum)),
           true});
  }

  const Profile &profile;
  const Totals &totals;
  const Load &load;
  std::span<const FunctionStatistics> functions;
  std::vector<Finding> findings;
};

} // namespace

std::vector<Finding> findLateRanks(const Profile &profile,
                                   std::span<const FunctionStatistics> functions) {
  BlameFinder finder(profile, functions);
  finder.addLateRanks();
  return finder.take();
}

std::vector<Finding> findIdleThreads(const Profile &profile,
                                     std::span<const FunctionStatistics> functions) {
  BlameFinder finder(profile, functions);
  finder.addSerialCode();
  finder.addLateThreads(finder.addLocks());
  finder.addScheduling();
  return finder.take();
}

} // namespace tickwood
