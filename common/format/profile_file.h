#pragma once

#include "common/model/profile.h"

#include <string>
#include <string_view>

// A profile file is a header and a run of parts. docs/file-formats.md describes the bytes.

namespace tickwood {

inline constexpr std::string_view profileExtension = ".tickwood";
inline constexpr std::uint32_t profileVersion = 2;

/// The bytes of a whole profile file.
std::string encodeProfile(const Profile &profile);

/// Reads a whole profile file, totals and detail. Throws Error with the cause. Given `damage`, it
/// leaves out any rank of a job that it cannot read, and sets `damage` to what it left out and why.
Profile decodeProfile(std::string_view bytes, std::string *damage = nullptr);

/// The header of a file whose parts take `partsSize` bytes. More parts may be appended later.
std::string encodeFileHeader(std::uint64_t partsSize);

enum class PartContent : std::uint8_t {
  Totals,    ///< The run, the functions and the totals.
  Detail,    ///< The processes; an earlier part must hold their functions.
  Processes, ///< The run, the functions and the processes.
};

/// The ranks of a job each encode their own part, and send totals to each other as one.
std::string encodePart(const Profile &profile, PartContent content);

/// Reads the part that `bytes` starts with, and removes it from `bytes`. Throws Error.
Profile decodePart(std::string_view &bytes);

} // namespace tickwood
