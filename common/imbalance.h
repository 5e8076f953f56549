#pragma once

#include "common/queries.h"

#include <optional>

namespace tickwood {

struct UnevenFunction {
  FunctionIndex function = noFunction;
  RankSpread self;
  double excess = 0; ///< Self seconds above the mean, on the rank that has the most.
};

struct Imbalance {
  /// Those whose excess is above 1% of a rank's time and above sampling error, the worst first.
  std::vector<UnevenFunction> functions;
  /// The worst function of the rank with the most excess outside MPI, where the others wait.
  std::optional<UnevenFunction> cause;
};

Imbalance findImbalance(const Profile &profile, std::span<const FunctionStatistics> functions);

} // namespace tickwood
