#pragma once

#include "common/analysis/queries.h"
#include "tools/report/json_writer.h"

namespace tickwood {

/// Writes the listing of each function that takes a noticeable time. Nothing if none has samples.
void writeSourceView(JsonWriter &json, const Profile &profile,
                     std::span<const FunctionStatistics> functions);

} // namespace tickwood
