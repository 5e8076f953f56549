#pragma once

#include "tools/report.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <sstream>

namespace tickwood {

inline std::string report(const Profile &profile, const ReportOptions &options) {
  std::ostringstream out;
  writeReport(profile, options, out);
  return out.str();
}

/// Runs of spaces count as one.
inline testing::AssertionResult holds(std::string text, std::string_view part) {
  text.erase(std::ranges::unique(text, [](char a, char b) { return a == ' ' && b == ' '; }).begin(),
             text.end());
  return testing::AssertionResult(text.find(part) != std::string::npos) << text;
}

} // namespace tickwood
