#include "common/analysis/cause_findings.h"

#include "common/analysis/causes.h"
#include "common/analysis/text_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>

namespace tickwood {
namespace {

constexpr std::size_t maxCauses = 3;
constexpr double notableShare = 0.05;
constexpr double largeShare = 0.1;
/// Less than this says more about the machine's other work than about the program.
constexpr double shortestNotable = 0.02;

/// What MPI calls and the like spend outside or blocked is their job, and has findings of its own.
bool isProgramsOwn(const Function &function) {
  return function.kind == FunctionKind::Function || function.kind == FunctionKind::OpenMp ||
         function.kind == FunctionKind::Region || function.kind == FunctionKind::Stage ||
         function.kind == FunctionKind::Kernel;
}

class CauseFinder {
public:
  CauseFinder(const Profile &profile, std::span<const FunctionStatistics> functions)
      : profile(profile), functions(functions) {
    for (const FunctionStatistics &statistics : functions) {
      whole += statistics.self.seconds;
      preempted += statistics.counters[Counter::Preempted];
    }
    for (const CallPath &path : profile.totals.tree.paths().subspan(1))
      if (isProgramsOwn(profile.functions[path.function]))
        addSpots(spots, profile, path.metrics);
    std::erase_if(spots, [](const Cause &cause) { return cause.spot->library == ownLibrary; });
  }

  std::vector<Finding> find() && {
    addOutside();
    addLoops();
    addBlocking();
    std::vector<Finding> findings;
    if (isNotable({preempted}, largeShare))
      findings.push_back(sharedCores());
    for (std::size_t count = 0; auto &[seconds, finding] : causes)
      if (count++ < maxCauses)
        findings.push_back(std::move(finding));
    if (std::optional<Finding> rates = hottestRates())
      findings.push_back(std::move(*rates));
    return findings;
  }

private:
  [[nodiscard]] bool isNotable(const Time &time, double share = notableShare) const {
    return time.seconds >= std::max({share * whole, time.error(), shortestNotable});
  }

  [[nodiscard]] std::string percent(double seconds) const {
    return fmt::format("{:.0f}%", 100 * ratio(seconds, whole));
  }

  [[nodiscard]] Finding sharedCores() const {
    const Totals &totals = profile.totals;
    const bool isAlone = totals.threads == 1;
    return {.before = fmt::format(
                "{} of the time went on waiting for a core, which inflates the times: {}.",
                percent(preempted),
                isAlone ? "the program was sharing its core with other work"
                        : fmt::format("{} were sharing cores, with each other or with other work",
                                      totals.threads > totals.ranks ? "threads" : "ranks")),
            .isWarning = true};
  }

  [[nodiscard]] std::optional<Finding> hottestRates() const {
    const FunctionStatistics *hottest = nullptr;
    for (const FunctionStatistics &statistics : functions)
      if (statistics.counters[Counter::Flops] > 0 && bytesMoved(statistics.counters) > 0 &&
          (hottest == nullptr || isHotter(statistics, *hottest)))
        hottest = &statistics;
    if (hottest == nullptr || !isNotable(hottest->self))
      return std::nullopt;
    return Finding{"", hottest->function,
                   fmt::format(" runs at {}{}.",
                               describeRates(hottest->counters, hottest->total.seconds),
                               profile.totals.threads > 1 ? ", on each thread" : "")};
  }

  /// Where `symbol` was reached from, after a comma.
  [[nodiscard]] std::string callSite(const Cause &symbol) const {
    const Spot &top = *symbol.spot;
    if (top.line == 0)
      return {};
    double there = 0;
    for (const auto &[spot, self] : spots)
      if (spot->outside == top.outside && spot->library == top.library && isSameLine(*spot, top))
        there += self.seconds;
    const bool isCalled = top.outside != pageFaultsName && top.outside != interruptsName;
    return fmt::format(", {}{}at {}", isCalled ? "called " : "",
                       there < (1 - largeShare) * symbol.self.seconds ? "most " : "",
                       describeLine(top.file, top.line));
  }

  void addOutside() {
    std::set<std::string_view> named;
    for (const Cause &symbol : byOutsideSymbol(spots)) {
      if (!isNotable(symbol.self))
        break;
      named.insert(symbol.spot->library);
      add(symbol.self.seconds, {fmt::format("{} in {}{}.", percent(symbol.self.seconds),
                                            describeOutside(*symbol.spot), callSite(symbol))});
    }
    for (const auto &[top, self] : byLibrary(spots))
      if (isNotable(self) && !named.contains(top->library))
        add(self.seconds,
            {fmt::format("{} in {}, over several functions such as {}.", percent(self.seconds),
                         describeOutside({.library = top->library}),
                         describeOutside({.outside = top->outside}))});
  }

  void addLoops() {
    for (const auto &[loop, self] : byLoop(spots)) {
      if (!isNotable(self))
        break;
      Time own;
      for (const Cause &cause : spots)
        if (!isOutside(*cause.spot) && isSameLoop(*cause.spot, *loop))
          own += cause.self;
      if (!isNotable(own))
        continue; // What it calls is the cause.
      const std::string vectorising = describeVectorising(*loop);
      add(own.seconds,
          {fmt::format("The loop at {} takes {}{}{}.", describeLine(loop->loopFile, loop->loopLine),
                       percent(self.seconds), vectorising.empty() ? "" : " and is ", vectorising)});
    }
  }

  void addBlocking() {
    for (const FunctionStatistics &statistics : functions) {
      const Function &function = profile.functions[statistics.function];
      const double self = statistics.self.seconds;
      const double blocked = blockedSeconds(statistics.counters);
      const double bytes = statistics.counters[Counter::FileBytes];
      if (function.kind == FunctionKind::Io && isNotable(statistics.self))
        add(self, {percent(self) + " in ", statistics.function,
                   fmt::format(", {}{}.", counted(statistics.calls, "call"),
                               bytes > 0 ? fmt::format(" for {}, at {}/s", formatBytes(bytes),
                                                       formatBytes(bytes / self))
                                         : "")});
      else if (isProgramsOwn(function) && isNotable({blocked}, largeShare))
        add(blocked, {percent(blocked) + " is blocked in ", statistics.function,
                      ", off the CPU: asleep, or waiting for input, output or a lock."});
    }
  }

  void add(double seconds, Finding finding) { causes.emplace(seconds, std::move(finding)); }

  const Profile &profile;
  std::span<const FunctionStatistics> functions;
  double whole = 0;
  double preempted = 0;
  std::vector<Cause> spots;
  std::multimap<double, Finding, std::greater<>> causes;
};

} // namespace

std::vector<Finding> findCauses(const Profile &profile,
                                std::span<const FunctionStatistics> functions) {
  return CauseFinder(profile, functions).find();
}

} // namespace tickwood
