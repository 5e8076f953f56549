#pragma once

#include "common/profile.h"

#include <string>

namespace tickwood {

/// The newest profile in the working directory. Throws Error if there is none.
std::string newestProfile();

/// Throws Error, which names the file and the cause.
Profile loadProfile(const std::string &path);

} // namespace tickwood
