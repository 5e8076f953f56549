#pragma once

#include "runtime/state/observer.h"

// A device reports its work long after the launch. Each kernel and copy then gets a row below the
// path that launched it, with its time in the counter GpuTime: no thread spent that time.

namespace tickwood::runtime {

Observer &deviceTime();

} // namespace tickwood::runtime
