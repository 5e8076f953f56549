#pragma once

#include "common/profile.h"

#include <string>

namespace tickwood {

struct SummaryOptions {
  unsigned width = 100; ///< Columns.
};

/// About a screen of text that says where the time went and which rank is slow.
std::string formatSummary(const Profile &profile, const SummaryOptions &options = {});

} // namespace tickwood
