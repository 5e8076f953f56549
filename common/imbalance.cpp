#include "common/imbalance.h"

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
    if (excess > noticeable && excess > statistics.self.error() / std::sqrt(totals.ranks))
      imbalance.functions.push_back({statistics.function, self, excess});
  }
  std::ranges::sort(imbalance.functions, std::greater{}, &UnevenFunction::excess);

  std::vector<UnevenFunction> work = imbalance.functions;
  std::erase_if(work, [&](const UnevenFunction &uneven) {
    return profile.functions[uneven.function].kind == FunctionKind::Mpi;
  });
  std::map<std::uint32_t, double> excessOfRank;
  for (const UnevenFunction &uneven : work)
    excessOfRank[uneven.self.maxRank] += uneven.excess;
  if (!work.empty())
    imbalance.cause = std::ranges::max(
        work, {}, [&](const UnevenFunction &uneven) { return excessOfRank[uneven.self.maxRank]; });
  return imbalance;
}

} // namespace tickwood
