#pragma once

#include "common/analysis/causes.h"
#include "tools/report/json_writer.h"

namespace tickwood {

/// Writes a function's keys `lines`, `loops` and `outside`.
void writeCauses(JsonWriter &json, std::span<const Cause> spots);

} // namespace tickwood
