#pragma once

#include "common/model/profile.h"

#include <string>

namespace tickwood {

/// Says why the functions that match `name`, a filter pattern, are or are not in the reports.
/// The scope may be left out: `dot` finds `Vec3::dot`.
std::string explainFunction(const Profile &profile, const std::string &name);

} // namespace tickwood
