#pragma once

#include <omp-tools.h>

namespace tickwood::runtime {

/// Gives rows to the transfers of target constructs. The plugin counts the constructs themselves.
void watchOpenMpTargets(ompt_set_callback_t on);

} // namespace tickwood::runtime
