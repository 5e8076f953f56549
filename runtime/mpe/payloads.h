#pragma once

#include <cstdint>
#include <span>

namespace tickwood::mpe {

/// Clients pass strings that are shorter than a payload, and these may end where memory does.
void copyPayload(const char *payload, std::span<std::uint64_t> words);

} // namespace tickwood::mpe
