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

/// The rows for `measured`, the heaviest file first and each in source order. Those of the kinds
/// Line and Rest add up to its self time.
std::vector<ListingRow> listSource(const Profile &profile, const Metrics &measured,
                                   SourceFiles &sources, const ListingOptions &options);

} // namespace tickwood
