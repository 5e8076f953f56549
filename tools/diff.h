#pragma once

#include "common/analysis/comparison.h"
#include "tools/report.h"

namespace tickwood {

struct DiffOptions {
  std::string before;
  std::string after;
  std::string format = "text";
  std::string output;
  std::optional<Rows> rows;        ///< By default both tables.
  std::optional<double> failAbove; ///< Percent.
  View view{.topFunctions = 20};
};

std::string formatComparison(const Profile &before, const Profile &after,
                             const Comparison &comparison, const DiffOptions &options);

/// A sentence on what got more than `percent` slower, if the run or a major function did.
std::optional<std::string> findRegression(const Comparison &comparison, double percent);

/// Returns false if B is slower than `failAbove` allows. Throws Error.
bool runDiff(DiffOptions options);

} // namespace tickwood
