#pragma once

#include "common/analysis/finding.h"
#include "common/analysis/queries.h"

namespace tickwood {

/// A warning if threads had to share cores, and then the few loops, libraries and blocking calls
/// that take most time. With counts of flops and bytes, the rates of the hottest function.
std::vector<Finding> findCauses(const Profile &profile,
                                std::span<const FunctionStatistics> functions);

} // namespace tickwood
