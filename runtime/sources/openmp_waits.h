#pragma once

#include "runtime/tree/live_path.h"

// Rows for the time in which OpenMP's threads wait, and the paths that they wait for. The tool
// interface's callbacks call these, on the thread concerned.

namespace tickwood::runtime {

class Observer;

namespace openmp {

struct Team;

enum class Wait : std::uint8_t { Barrier, Join, Tasks, Critical, Lock, Ordered };

/// On the thread that opens a parallel region. Null if that records nothing.
Team *openTeam();
void closeTeam(Team &team);
const LivePath *openerOf(const Team *team);

/// Once the thread stands at the opener's path. Number 0 is the opener.
void enterTeam(Team &team, unsigned number, unsigned size);

void beginWait(Wait wait);
/// `lock` names the lock that the thread now holds, if any.
void endWait(Wait wait, std::uint64_t lock = 0);

/// Before the thread runs a task. Returns whether it was waiting, and must resume afterwards.
bool suspendWait();
void resumeWait();

/// Must hear of a profile after `rankWaits`.
Observer &teamWaits();

} // namespace openmp
} // namespace tickwood::runtime
