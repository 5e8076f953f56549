#include "common/analysis/efficiency.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

std::optional<Efficiency> efficiencyOf(const Load &load, const Totals &totals) {
  if (load.elapsed.max <= 0)
    return std::nullopt;
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::clamp(part / whole, 0.0, 1.0) : 1;
  };
  const double inRegions = load.threadTime - load.serialIdle;
  const double notWaiting = inRegions - load.teamIdle;
  return Efficiency{.loadBalance = share(perRank(load.outsideMpi.sum, totals), load.outsideMpi.max),
                    .communication = share(load.outsideMpi.max, load.elapsed.max),
                    .serial = share(inRegions, load.threadTime),
                    .threadBalance = share(notWaiting, inRegions),
                    .scheduling = share(notWaiting - load.scheduling, notWaiting),
                    .hasRanks = totals.ranks > 1,
                    .hasThreads = totals.load.threads > totals.ranks};
}

} // namespace

std::optional<Efficiency> efficiencyOf(const Totals &totals) {
  return efficiencyOf(totals.load, totals);
}

std::optional<Efficiency> efficiencyOf(const Totals &totals, std::string_view stage) {
  const auto load = std::ranges::find(totals.stageLoads, stage, &Load::stage);
  return load != totals.stageLoads.end() ? efficiencyOf(*load, totals) : std::nullopt;
}

std::string describe(const Efficiency &efficiency) {
  if (!efficiency.hasRanks && !efficiency.hasThreads)
    return {};
  std::string text = fmt::format("Parallel efficiency {:.0f}%: ", 100 * efficiency.parallel());
  if (efficiency.hasRanks)
    text +=
        fmt::format("load balance {:.0f}%, communication {:.0f}%{}", 100 * efficiency.loadBalance,
                    100 * efficiency.communication, efficiency.hasThreads ? "; " : "");
  if (efficiency.hasThreads)
    text += fmt::format("threads in use {:.0f}%, thread balance {:.0f}%, scheduling {:.0f}%",
                        100 * efficiency.serial, 100 * efficiency.threadBalance,
                        100 * efficiency.scheduling);
  return text + '.';
}

double wallCost(const FunctionStatistics &function, const Profile &profile) {
  const Totals &totals = profile.totals;
  const double own = std::max(0.0, function.self.seconds - function.counters[Counter::Wait]);
  // MPI holds up a rank's whole team.
  if (profile.functions[function.function].kind == FunctionKind::Mpi)
    return perRank(own, totals);
  return (own + function.counters[Counter::CausedWait] + function.counters[Counter::Scheduling]) /
         std::max({totals.load.threads, static_cast<double>(totals.ranks), 1.0});
}

} // namespace tickwood
