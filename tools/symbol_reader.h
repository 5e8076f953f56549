#pragma once

#include "common/model/profile.h"

namespace tickwood {

/// A snapshot, and the profile of one process of several, hold their samples as addresses. This
/// resolves those whose binaries are still here.
void resolveRemainingSamples(Profile &profile);

} // namespace tickwood
