#pragma once

// Reports as one web page that needs no other file. docs/reports.md describes them.

#include "common/analysis/comparison.h"
#include "common/analysis/summary.h"

#include <ostream>

namespace tickwood {

void writeHtml(const Profile &profile, const SummaryOptions &view, std::ostream &out);

struct ComparedRun {
  std::string_view file;
  const Profile &profile;
};

void writeComparisonHtml(const ComparedRun &before, const ComparedRun &after,
                         const Comparison &comparison, const SummaryOptions &view,
                         std::ostream &out);

} // namespace tickwood
