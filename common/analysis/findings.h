#pragma once

// The few sentences that end a summary.

#include "common/analysis/finding.h"
#include "common/analysis/imbalance.h"

namespace tickwood {

/// `isWhole` says that the profile was not narrowed.
std::vector<Finding> findWhatMatters(const Profile &profile,
                                     std::span<const FunctionStatistics> functions,
                                     const Imbalance &imbalance, bool isWhole);

/// With the names of their functions filled in. They are printable.
std::vector<std::string> sentencesOf(const Profile &profile, std::span<const Finding> findings);

/// The seconds that measuring added to the run: as it recorded them, or else from its `functions`.
double measuringCost(const Profile &profile, std::span<const FunctionStatistics> functions);

/// An estimate of the seconds that counting and timing its calls added to the run.
double measuringCost(const FunctionStatistics &statistics, const RunInfo &run);

/// Likewise, for all of `functions`.
double costOfCalls(std::span<const FunctionStatistics> functions, const RunInfo &run);

} // namespace tickwood
