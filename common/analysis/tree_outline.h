#pragma once

#include "common/analysis/queries.h"

#include <optional>

namespace tickwood {

/// A line of a call tree that was cut down to fit a screen.
struct OutlineRow {
  enum class Kind : std::uint8_t {
    Path,
    Others, ///< The small callees of one caller.
    Levels, ///< Part of a long chain, in which each function mostly calls the next.
  };

  Kind kind = Kind::Path;
  unsigned depth = 0;
  PathIndex path = rootPath; ///< The first of those that it stands for.
  std::size_t pathCount = 1;
  std::size_t unlistedCallees = 0; ///< Of a path that has no rows below it.
  std::uint64_t calls = 0;
  PathTimes times;
};

struct OutlineOptions {
  std::size_t maxRows = 0;
  /// Either of these replaces `maxRows`: all paths within them are shown.
  std::optional<unsigned> maxDepth;
  std::optional<double> minShare;
  SortKey sort = SortKey::Total;
};

/// The rows that lead to the heaviest paths of `tree`, callers first. Where a row has rows below
/// it, its total is its self time and their totals.
std::vector<OutlineRow> outlineTree(const Profile &profile, const CallTree &tree,
                                    std::span<const PathTimes> times,
                                    const OutlineOptions &options);

} // namespace tickwood
