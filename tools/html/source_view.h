#pragma once

#include "common/model/profile.h"
#include "tools/report/json_writer.h"

namespace tickwood {

/// Writes the listing of each function that takes a noticeable time. Nothing if none has samples.
void writeSourceView(JsonWriter &json, const Profile &profile);

} // namespace tickwood
