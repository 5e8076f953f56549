#pragma once

#include "common/model/profile.h"

namespace tickwood::runtime {

/// Needs Process::mutex.
std::vector<ObjectCounts> collectObjects();

} // namespace tickwood::runtime
