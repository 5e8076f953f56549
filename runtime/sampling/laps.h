#pragma once

#include "runtime/tree/live_path.h"

// Samples see only a thread that runs. To find the rest, a thread compares the wall clock with its
// processor time once a lap: at the first timed entry, exit or sample after a millisecond. A long
// absence therefore ends its lap while the path that had it is still the innermost timed one.

namespace tickwood::runtime {

// The first two need a RuntimeScope.

/// Forgets the lap so far.
void startLap();
/// Adds to Counter::OffCpu and Counter::Preempted, and starts the next lap.
void endLap();

/// For a call that waits, which began at `start` and has just returned.
void noteWait(LivePath &path, Ticks start);

} // namespace tickwood::runtime
