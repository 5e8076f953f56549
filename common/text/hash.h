#pragma once

#include <cstdint>
#include <string_view>

namespace tickwood {

/// XXH64. Stored in files, so it is the same on every machine and in every release.
std::uint64_t stableHash(std::string_view bytes, std::uint64_t seed = 0);

} // namespace tickwood
