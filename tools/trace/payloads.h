#pragma once

#include "tools/trace/timeline.h"

namespace tickwood::trace {

/// `label` has the type and name of each value.
std::vector<Detail> decodeArguments(std::span<const std::string> label,
                                    std::span<const std::uint64_t> values);

/// The text that an MPE format gives for a buffer that MPE_Log_pack filled, or a plain C string.
std::string formatUserPayload(std::string_view format, std::string_view bytes);

} // namespace tickwood::trace
