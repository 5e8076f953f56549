#pragma once

#include "common/model/profile.h"

#include <filesystem>
#include <string>

namespace tickwood {

/// The name of the newest wanted entry of the working directory; empty if there is none.
std::string newestHere(bool (*isWanted)(const std::filesystem::directory_entry &));

/// `path`, or else the newest profile, whose name goes to stderr. Throws Error if there is none.
std::string profileOrNewest(const std::string &path);

/// Throws Error, which names the file and the cause.
Profile loadProfile(const std::string &path);
/// Likewise, but leaves any samples that are addresses as they are.
Profile readProfile(const std::string &path);

} // namespace tickwood
