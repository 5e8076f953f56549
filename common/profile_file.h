#pragma once

#include "common/profile.h"

#include <string>
#include <string_view>

namespace tickwood {

inline constexpr std::string_view profileExtension = ".tickwood";

/// The bytes of a whole profile file. docs/profile-format.md describes them.
std::string encodeProfile(const Profile &profile);

/// Reads a whole profile file, totals and detail. Throws Error with the cause.
Profile decodeProfile(std::string_view bytes);

} // namespace tickwood
