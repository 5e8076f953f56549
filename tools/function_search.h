#pragma once

#include "common/model/profile.h"

namespace tickwood {

/// Those that match `name`, a filter pattern. The scope may be left out: `dot` finds `Vec3::dot`.
std::vector<FunctionIndex> findFunctions(const FunctionTable &functions, const std::string &name);

/// Likewise, of those on some call path. Throws Error if there is none.
std::vector<FunctionIndex> findCalledFunctions(const Profile &profile, const std::string &name);

} // namespace tickwood
