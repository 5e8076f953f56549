#pragma once

#include "common/narrowing.h"

#include <optional>
#include <string>
#include <vector>

namespace tickwood {

struct ReportOptions {
  std::string file; ///< Empty for the newest profile in the working directory.
  std::string format = "text";
  std::string output;
  Scope scope;
  std::optional<std::string> subtree; ///< A pattern for `scope.subtrees`.
  std::optional<std::string> why;     ///< A function to explain, in place of the report.
};

std::vector<std::string> reportFormatNames();

/// Throws Error.
void runReport(const ReportOptions &options);

} // namespace tickwood
