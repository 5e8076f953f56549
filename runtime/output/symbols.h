#pragma once

#include "common/model/profile.h"
#include "runtime/state/rank_tree.h"

// Debug information is read by a program of its own, which a damaged file can crash without harm.
// Samples that it cannot be asked about stay addresses, for `tickwood report` to resolve.

namespace tickwood::runtime {

/// As the process starts, when a relative path to the runtime still holds.
void findSymbolReader();

void resolveSamples(Profile &profile);

/// For a program that asks again and again. It uses earlier answers for as long as they cover 99%
/// of the time. Needs Process::outputMutex.
void resolveMostSamples(Profile &profile);

/// Only rank 0 reads debug information. Collective.
void resolveSamples(Profile &profile, const RankTree &ranks);

} // namespace tickwood::runtime
