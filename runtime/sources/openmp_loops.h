#pragma once

// Rows for OpenMP's worksharing loops. The tool interface says when a thread begins and ends its
// part of one, and compiled code has just said what the loop is called.

namespace tickwood::runtime::openmp {

/// Only a loop that has a name gets a row.
void beginWork(bool isLoop);
/// Of the innermost region, if one is open. A cancelled loop ends only at its barrier.
void endLoop();
/// As the thread opens or closes a parallel region.
void changeRegionDepth(int change);

} // namespace tickwood::runtime::openmp
