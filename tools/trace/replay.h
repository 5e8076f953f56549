#pragma once

#include "tools/trace/timeline.h"

namespace tickwood::trace {

struct ReplayFacts {
  std::uint64_t sends = 0;
  std::uint64_t receives = 0;
  std::uint64_t matches = 0;
  /// The receives that had to be moved after their sends, and the most that one was moved.
  std::uint64_t movedReceives = 0;
  Time longestMove = 0;
  std::size_t countedOnlyFunctions = 0;
  Time end = 0;
  bool isWhole = true;
};

/// Plays all threads into `sink` in order of time, such that no receive precedes its send, and
/// finishes it. May leave out what follows `until`.
ReplayFacts replay(Catalogue &catalogue, Sink &sink, Time until);

} // namespace tickwood::trace
