#pragma once

#include "common/analysis/queries.h"

#include <optional>

namespace tickwood {

/// The share of time that went into work, as the product of five factors from 0 to 1.
struct Efficiency {
  // Of ranks.
  double loadBalance = 1;
  double communication = 1;
  // Of the threads of OpenMP teams, outside MPI.
  double serial = 1;
  double threadBalance = 1;
  double scheduling = 1;

  bool hasRanks = false;
  bool hasThreads = false;

  [[nodiscard]] double parallel() const {
    return loadBalance * communication * serial * threadBalance * scheduling;
  }
  /// Between ranks, or between threads if there is one rank.
  [[nodiscard]] double balance() const { return hasRanks ? loadBalance : threadBalance; }
};

/// Of the whole run, or of a stage. Nothing if that took no time that was measured.
std::optional<Efficiency> efficiencyOf(const Totals &totals);
std::optional<Efficiency> efficiencyOf(const Totals &totals, std::string_view stage);

/// A sentence; empty for one thread of one rank.
std::string describe(const Efficiency &efficiency);

/// The wall time that a function's own code takes: its work and the waiting that it causes, shared
/// between all ranks and their teams. Time in which it waits is charged to the cause.
double wallCost(const FunctionStatistics &function, const Profile &profile);

} // namespace tickwood
