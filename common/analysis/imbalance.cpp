#include "common/analysis/imbalance.h"

#include "common/model/load.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace tickwood {

Imbalance findImbalance(const Profile &profile, std::span<const FunctionStatistics> functions) {
  const Totals &totals = profile.totals;
  Imbalance imbalance;
  if (totals.ranks < 2)
    return imbalance;

  const double noticeable = 0.01 * perRank(totals.pathSpreads[rootPath].sum, totals);
  for (const FunctionStatistics &statistics : functions) {
    const RankSpread &self = totals.functionSpreads[statistics.function].self;
    const double excess = self.max - perRank(self.sum, totals);
    if (!isWaitingRow(profile.functions[statistics.function]) && excess > noticeable &&
        excess > statistics.self.error() / std::sqrt(totals.ranks))
      imbalance.functions.push_back({statistics.function, self, excess});
  }
  std::ranges::sort(imbalance.functions, std::greater{}, &UnevenFunction::excess);

  const std::vector<UnevenFunction> &work = imbalance.functions;
  std::map<std::uint32_t, double> excessOfRank;
  for (const UnevenFunction &uneven : work)
    excessOfRank[uneven.self.maxRank] += uneven.excess;
  if (!work.empty())
    imbalance.cause = std::ranges::max(
        work, {}, [&](const UnevenFunction &uneven) { return excessOfRank[uneven.self.maxRank]; });
  return imbalance;
}

std::optional<UnevenRegion> findUnevenRegion(const Profile &profile) {
  const auto isRegion = [](const Function &function) {
    return function.kind == FunctionKind::OpenMp;
  };
  if (std::ranges::none_of(profile.functions, isRegion))
    return std::nullopt;

  std::optional<UnevenRegion> worst;
  for (const ProcessDetail &process : profile.processes) {
    std::map<FunctionIndex, UnevenRegion> regions;
    std::map<FunctionIndex, double> errors;
    for (const ThreadDetail &thread : process.threads)
      for (const FunctionStatistics &own : functionStatistics(thread.tree, pathTimes(thread.tree)))
        if (isRegion(profile.functions[own.function]) && own.calls > 0 && thread.threadCount == 1) {
          UnevenRegion &region = regions[own.function];
          region.mean += (own.total.seconds - region.mean) / ++region.threads;
          if (own.total.seconds > region.max) {
            region.max = own.total.seconds;
            region.thread = thread.number;
            errors[own.function] = own.total.error();
          }
        }
    for (auto &[function, region] : regions) {
      region.function = function;
      region.rank = process.rank;
      if (region.excess() > std::max({0.01 * process.wallTime, 0.1 * region.mean, errors[function],
                                      worst ? worst->excess() : 0}))
        worst = region;
    }
  }
  return worst;
}

} // namespace tickwood
