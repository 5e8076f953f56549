#pragma once

#include "common/profile.h"

namespace tickwood::runtime {

/// Needs Process::mutex.
std::vector<ObjectCounts> collectObjects();

} // namespace tickwood::runtime
