#pragma once

#include "common/profile.h"
#include "runtime/track.h"

namespace tickwood::runtime {

/// This process's profile so far, without totals. Threads may be running meanwhile.
/// Needs a RuntimeScope and Process::outputMutex.
Profile collectProfile(std::string_view ending = {});

Durations durationsOf(const TimedCalls &timed, double secondsPerTick);

} // namespace tickwood::runtime
