#pragma once

#include "include/tickwood.h"

#include <string_view>

// The calls of the API that read the profile so far. include/tickwood.h describes each.

namespace tickwood::runtime::api {

tickwood_event query(std::string_view name);
void writeReport(std::string_view path);

} // namespace tickwood::runtime::api
