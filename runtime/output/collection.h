#pragma once

#include "common/model/profile.h"

namespace tickwood::runtime {

/// This process's profile so far, without totals and with its samples as addresses. Threads may be
/// running meanwhile. Needs a RuntimeScope and Process::outputMutex.
Profile collectProfile(std::string_view ending = {});

} // namespace tickwood::runtime
