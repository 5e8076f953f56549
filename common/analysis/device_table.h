#pragma once

#include "common/analysis/display_names.h"
#include "common/analysis/text_table.h"

#include <optional>

namespace tickwood {

/// The kernels that took most time on devices, then the largest copies, each with what launched it.
/// Nothing if the run has neither.
std::optional<TextTable> deviceTable(const Profile &profile, NameStyle style,
                                     std::size_t nameLimit);

} // namespace tickwood
