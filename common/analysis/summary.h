#pragma once

#include "common/analysis/display_names.h"
#include "common/analysis/queries.h"

#include <optional>
#include <string>

namespace tickwood {

struct SummaryOptions {
  unsigned width = 100; ///< Columns.
  bool colour = false;
  NameStyle names = NameStyle::Short;
  std::optional<SortKey> sort;
  std::optional<unsigned> maxDepth;
  std::optional<double> minShare; ///< Of the whole, from 0 to 1.
  std::size_t topFunctions = 10;
  std::string scope; ///< What the profile was narrowed to, such as "rank 2"; empty if it is whole.

  /// Most formats then count what is cut as self time. With MPI calls folded into their callers, a
  /// rank that waits would pass for a slow one, so they give no findings and no efficiency.
  [[nodiscard]] bool cutsTree() const { return maxDepth || minShare; }
};

/// About a screen of text that says where the time went and which rank is slow.
std::string formatSummary(const Profile &profile, const SummaryOptions &options = {});

} // namespace tickwood
