#pragma once

#include "tools/trace/timeline.h"

#include <memory>
#include <set>

namespace tickwood::trace {

struct Cut {
  Time from = 0;
  Time to = ~Time{0};
  std::set<std::uint32_t> ranks; ///< Empty for all.

  [[nodiscard]] bool hasRank(std::uint32_t rank) const {
    return ranks.empty() || ranks.contains(rank);
  }
  bool operator==(const Cut &) const = default;
};

/// Passes on what lies within the cut. Slices that cross its edges are shortened.
std::unique_ptr<Sink> makeCutSink(const Catalogue &catalogue, const Cut &cut, Sink &output);

} // namespace tickwood::trace
