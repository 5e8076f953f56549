#pragma once

// Where within functions their self time went: lines, loops and code without hooks.

#include "common/analysis/queries.h"

#include <string>
#include <string_view>

namespace tickwood {

/// Time at a spot, or at several that have something in common. Then `spot` is the heaviest.
struct Cause {
  const Spot *spot = nullptr;
  Time self;
};

/// Adds the resolved spots of one path. They point into `profile`.
void addSpots(std::vector<Cause> &spots, const Profile &profile, const Metrics &metrics);

/// The spots on all paths of each function, by FunctionIndex.
std::vector<std::vector<Cause>> spotsByFunction(const Profile &profile);

// These sum `spots` by what they have in common, and put the heaviest first. They leave out those
// that lack it. A line and a loop include what they spent outside; a loop leaves out inner loops.
std::vector<Cause> byLine(std::span<const Cause> spots);
std::vector<Cause> byLoop(std::span<const Cause> spots);
std::vector<Cause> byOutsideSymbol(std::span<const Cause> spots);
std::vector<Cause> byLibrary(std::span<const Cause> spots);

bool isSameLine(const Spot &a, const Spot &b);
bool isSameLoop(const Spot &a, const Spot &b);
inline bool isOutside(const Spot &spot) { return !spot.library.empty() || !spot.outside.empty(); }

/// Off the CPU and not ready to run: asleep, or waiting for a file, a lock or a message.
inline double blockedSeconds(const Counters &counters) {
  return std::max(counters[Counter::OffCpu] - counters[Counter::Preempted], 0.0);
}

/// `eos.c:40`.
std::string describeLine(std::string_view file, std::uint32_t line);

/// `pow (libm)`, or the library alone if the symbol is not known.
std::string describeOutside(const Spot &spot);

/// `vectorised, 4 wide` or `not vectorised: REASON`. Empty if the compiler said nothing.
std::string describeVectorising(const Spot &spot);

/// `name`, and after a comma whether the loop of `spot` is vectorised.
std::string describeLoop(std::string_view name, const Spot &spot);

/// By the program's own loads and stores, whichever level of memory served them.
inline double bytesMoved(const Counters &counters) {
  return counters[Counter::LoadedBytes] + counters[Counter::StoredBytes];
}

/// `1.20 Gflop/s, 9.60 GB/s, 0.125 flops a byte`. Empty if no bytes were counted.
std::string describeRates(const Counters &counters, double seconds);

} // namespace tickwood
