#pragma once

#include "common/model/profile.h"

#include <string>

namespace tickwood {

/// The newest profile in the working directory. Throws Error if there is none.
std::string newestProfile();

/// `path`, or else the newest profile, whose name goes to stderr.
std::string profileOrNewest(const std::string &path);

/// Throws Error, which names the file and the cause.
Profile loadProfile(const std::string &path);
/// Likewise, but leaves any samples that are addresses as they are.
Profile readProfile(const std::string &path);

} // namespace tickwood
