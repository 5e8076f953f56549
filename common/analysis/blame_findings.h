#pragma once

// Sentences that name who keeps others waiting, and what that costs the wall clock. Each list is
// empty if the cost is slight. They need a profile that was not narrowed.

#include "common/analysis/finding.h"
#include "common/analysis/queries.h"

namespace tickwood {

std::vector<Finding> findLateRanks(const Profile &profile,
                                   std::span<const FunctionStatistics> functions);

/// Serial code, contended locks, uneven work and slow starts in OpenMP teams.
std::vector<Finding> findIdleThreads(const Profile &profile,
                                     std::span<const FunctionStatistics> functions);

} // namespace tickwood
