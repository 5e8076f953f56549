#pragma once

#include "runtime/state/observer.h"

namespace tickwood::runtime {

/// Settles what only the run can tell. A kernel that has a label loses the row of its launch, and a
/// hidden region is shown on a worker that has no caller to give its time to.
Observer &kernelRows();

} // namespace tickwood::runtime
