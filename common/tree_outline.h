#pragma once

#include "common/queries.h"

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
  std::uint64_t calls = 0;
  PathTimes times;
};

/// The rows that lead to the heaviest paths of `tree`, about `maxRows` at most, callers first.
std::vector<OutlineRow> outlineTree(const CallTree &tree, std::span<const PathTimes> times,
                                    Timing timing, std::size_t maxRows);

} // namespace tickwood
