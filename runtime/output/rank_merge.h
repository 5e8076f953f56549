#pragma once

#include "common/model/profile.h"
#include "runtime/state/rank_tree.h"

namespace tickwood::runtime {

/// Merges the ranks' profiles and writes the job's one file. Only rank 0 opens it.
/// Leaves the job's totals in rank 0's `profile`. Returns the file's path, or nothing if it
/// could not be written. Collective; needs a RuntimeScope.
std::string mergeRanks(Profile &profile, const RankTree &ranks);

} // namespace tickwood::runtime
