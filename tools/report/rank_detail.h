#pragma once

// Figures by rank, for the formats that need more of them than Totals keeps.

#include "common/analysis/queries.h"

namespace tickwood {

/// All processes and threads of one rank.
struct RankDetail {
  std::uint32_t rank = 0;
  std::span<const ProcessDetail> processes;

  [[nodiscard]] CallTree tree() const;
};

/// In order of rank.
std::vector<RankDetail> rankDetails(const Profile &profile);

/// Builds a RankSpread from the ranks that have a figure; the others count as 0.
class RankTally {
public:
  /// Ranks come in order, each at most once. `rank` is one of `ranks`.
  void add(std::span<const RankDetail> ranks, const RankDetail &rank, double value);
  [[nodiscard]] RankSpread spread(std::span<const RankDetail> ranks) const;

private:
  void include(double value, std::uint32_t rank);

  RankSpread sofar;
  std::uint32_t covered = 0; ///< The ranks before this one are in `sofar`.
};

/// As PETSc counts them: each end of a message is half of it.
inline double messagesIn(const Counters &counters) {
  return (counters[Counter::Sends] + counters[Counter::Receives]) / 2;
}
inline double messageBytesIn(const Counters &counters) {
  return (counters[Counter::SentBytes] + counters[Counter::ReceivedBytes]) / 2;
}

/// The figures of PETSc's global table, and those of the heap.
struct RunFigures {
  RankSpread time, objects, flops, flopRate, memory, messages, messageBytes, reductions;
  RankSpread allocations, allocatedBytes, heapPeak;
};

RunFigures runFigures(const Profile &profile);

/// `2027-01-02 08:30:00 UTC`.
std::string formatDate(std::int64_t secondsSince1970);

} // namespace tickwood
