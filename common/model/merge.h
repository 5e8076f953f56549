#pragma once

#include "common/model/profile.h"

namespace tickwood {

/// Adds the totals of `other`, which holds other ranks than `into`; each holds at least one.
/// Associative and independent of order, up to rounding and the numbering of paths.
/// Leaves detail alone.
void mergeTotals(Profile &into, const Profile &other);

/// Adds the processes of `other`. Call `computeTotals` after the last.
void addProcesses(Profile &into, const Profile &other);

/// What becomes of the tree of a rank's only thread, which its totals repeat. Once it is moved, the
/// profile can be neither narrowed nor stored.
enum class LoneTree : bool { Copy, Move };

/// Derives `profile.totals` from `profile.processes`, which it sorts by rank.
/// Of several profiles of one process, such as a snapshot and its successor, it keeps the latest.
void computeTotals(Profile &profile, LoneTree loneTree = LoneTree::Copy);

} // namespace tickwood
