#pragma once

#include "runtime/state/rank_tree.h"

#include <string_view>

// The timeline's part in the life of a process and its job. Each function does nothing unless
// something is being recorded, and needs a RuntimeScope or the background thread.

namespace tickwood::runtime::tracing {

/// For the background thread: samples the counters, and saves the buffers every so often, for a run
/// that is killed. Returns the seconds until it should be called again.
double tend();

/// Where the timeline is; empty if there is none.
std::string location();

/// Writes out all that has been recorded. An empty `ending` is a normal exit, after which nothing
/// more is. Returns the summary's lines about the timeline.
std::string save(std::string_view ending);

/// Compares the ranks' clocks again, and returns the lines for the job's summary. Collective.
std::string finishJob(const RankTree &ranks);

/// Whether only MPE has started the recorder.
bool servesOnlyMpe();

// Around a fork. They need Process::mutex.
void lockForFork();
void unlockAfterFork();
void becomeChild();

/// The summary's lines, given how many of the ranks have stopped recording and why one did.
std::string describe(std::uint64_t stoppedRanks, std::uint32_t ranks, const std::string &stopCause,
                     bool hasCountedOnly);

} // namespace tickwood::runtime::tracing
