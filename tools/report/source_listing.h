#pragma once

// Self time laid out along the source, for `--format lines` and the HTML page.

#include "common/analysis/causes.h"
#include "tools/report/source_files.h"

#include <array>

namespace tickwood {

struct ListingRow {
  enum class Kind : std::uint8_t {
    File,    ///< Heads the rows of one file.
    Caveat,  ///< About that file.
    Loop,    ///< Comes before the line of its statement.
    Line,    ///< Its text is the source.
    Outside, ///< A part of the line above, or of the time without a line.
    Rest,    ///< Time that no listed line has.
  };

  Kind kind = Kind::Line;
  std::string text; ///< Printable.
  Time self;
  std::uint32_t line = 0;
};

/// In the order of ListingRow::Kind.
inline constexpr auto listingKindNames =
    std::to_array<std::string_view>({"file", "caveat", "loop", "line", "outside", "rest"});

struct ListingOptions {
  double minSeconds = 0;          ///< Lighter loops, lines and symbols get no rows.
  std::uint32_t contextLines = 0; ///< Shown on each side of those that do.
};

/// The rows for the self time of `measured`, of which samples found a part at `spots`. The heaviest
/// file comes first, and each is in source order. Rows of the kinds Line and Rest add up to that
/// time.
std::vector<ListingRow> listSource(const FunctionStatistics &measured, std::span<const Cause> spots,
                                   SourceFiles &sources, const ListingOptions &options);

} // namespace tickwood
