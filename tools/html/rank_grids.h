#pragma once

// The two grids that have ranks along an axis. Neighbouring ranks share a cell in large jobs, so
// that the size of a page does not follow the rank count.

#include "tools/html/page.h"

namespace tickwood {

/// Self time by rank, for the functions that have the most on some rank. Nothing for one rank.
void writeHeatMap(JsonWriter &json, const Profile &profile,
                  std::span<const FunctionStatistics> functions);

/// Point-to-point traffic by sender and receiver. Nothing if there is none.
void writeMessageMatrix(JsonWriter &json, const Profile &profile);

} // namespace tickwood
