#pragma once

#include "runtime/state/observer.h"

// The trace's part in the life of a process and its job. Nothing happens unless something is being
// recorded. All of it needs a RuntimeScope.

namespace tickwood::runtime::tracing {

/// Starts recording if TICKWOOD_TRACE asks for it. MPE may do so later.
Observer &start();

/// Where the trace is; empty if there is none.
std::string location();

/// Compares the ranks' clocks again, and returns the lines for the job's summary. Collective.
std::string finishJob(const RankTree &ranks);

/// Whether only MPE has started the recorder.
bool servesOnlyMpe();

/// The summary's lines, given how many of the ranks have stopped recording and why one did.
std::string describe(std::uint64_t stoppedRanks, std::uint32_t ranks, const std::string &stopCause,
                     bool hasCountedOnly);

} // namespace tickwood::runtime::tracing
