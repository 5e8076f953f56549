#pragma once

// What changed between two profiles, apart from how it is shown.

#include "common/analysis/queries.h"

namespace tickwood {

/// Times are means per rank, so that runs of different sizes compare. Calls are summed.
struct Cost {
  std::uint64_t calls = 0;
  Time total;
  Time self;
  /// Only of a function: its total without waiting, on the thread where that is longest.
  Time wall;
};

/// How much a time may differ between two runs of the same code.
struct Noise {
  /// The bound that was the widest.
  enum class Kind : std::uint8_t { SamplingError, ShareOfItself, ShareOfRun, Floor };
  static constexpr std::size_t kindCount = 4;

  double seconds = 0;
  Kind kind = Kind::Floor;

  static std::string reason(Kind kind);
};

/// A function or path that one run lacks has a zero Cost there.
struct Change {
  FunctionIndex function = noFunction; ///< Into Comparison::functions.
  Cost before;
  Cost after;
  Noise totalNoise;
  Noise selfNoise;
  /// Whether the change is larger than noise and the errors of estimates.
  bool totalChanged = false;
  bool selfChanged = false;
  bool wallChanged = false;

  [[nodiscard]] double totalGain() const { return after.total.seconds - before.total.seconds; }
  [[nodiscard]] double selfGain() const { return after.self.seconds - before.self.seconds; }
};

struct Comparison {
  /// Those of both runs. See matchFunctions.
  FunctionTable functions;
  CallTree tree;                  ///< The paths of both runs. Its metrics are unused.
  std::vector<Change> byPath;     ///< For each path of `tree`; the root's is the whole tree's.
  std::vector<Change> byFunction; ///< Those called in either run, by falling gain in self time.
  Change wallTime;                ///< Of the slowest rank, as `total`.
};

Comparison compareProfiles(const Profile &before, const Profile &after);

/// A sentence on Comparison::wallTime.
std::string describeWallTime(const Change &wall);

} // namespace tickwood
