#pragma once

#include "tools/report/formats.h"

namespace tickwood {

/// The call tree upside down: each of `functions` with its callers below it, and theirs.
std::string formatCallers(const Profile &profile, std::span<const FunctionIndex> functions,
                          const View &view);

} // namespace tickwood
