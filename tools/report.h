#pragma once

#include "common/analysis/narrowing.h"
#include "tools/report/formats.h"

#include <optional>
#include <string>
#include <vector>

namespace tickwood {

/// What the rows of a flat table stand for.
enum class Rows : bool { Functions, Paths };

struct ReportOptions {
  std::string file; ///< Empty for the newest profile in the working directory.
  std::string format = "text";
  std::string output;
  Scope scope;
  std::optional<std::string> subtree; ///< A pattern for `scope.subtrees`.
  View view;
  Rows rows = Rows::Functions;
  std::optional<std::string> callers; ///< A function whose callers replace the report.
  std::optional<std::string> why;     ///< A function to explain, in place of the report.
};

std::vector<std::string> reportFormatNames();

/// Narrows `profile` and writes it as `options` say, whatever their file and output. Throws Error.
void writeReport(Profile profile, const ReportOptions &options, std::ostream &out);

/// A profile without its hidden functions. Throws Error, also if `output` would overwrite it.
Profile loadShownProfile(const std::string &path, const std::string &output);

/// Throws Error.
void runReport(ReportOptions options);

} // namespace tickwood
