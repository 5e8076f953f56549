#pragma once

#include "common/analysis/queries.h"

#include <optional>

namespace tickwood {

struct UnevenFunction {
  FunctionIndex function = noFunction;
  RankSpread self;
  double excess = 0; ///< Self seconds above the mean, on the rank that has the most.
};

struct Imbalance {
  /// Those whose excess is above 1% of a rank's time and above sampling error, the worst first.
  /// MPI calls and OpenMP waits are left out: a rank that spends longer in them is waiting, not
  /// slow.
  std::vector<UnevenFunction> functions;
  /// The worst function of the rank with the most excess.
  std::optional<UnevenFunction> cause;
};

Imbalance findImbalance(const Profile &profile, std::span<const FunctionStatistics> functions);

/// The seconds in one parallel region over the threads of one process that ran it.
struct UnevenRegion {
  FunctionIndex function = noFunction;
  std::uint32_t rank = 0;
  std::uint32_t threads = 0;
  std::uint32_t thread = 0; ///< The slowest.
  double mean = 0;
  double max = 0;

  [[nodiscard]] double excess() const { return max - mean; }
};

/// The worst of those whose excess is above 10% of their mean, 1% of the run and sampling error.
/// Needs the detail of threads.
std::optional<UnevenRegion> findUnevenRegion(const Profile &profile);

} // namespace tickwood
