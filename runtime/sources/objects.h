#pragma once

#include "runtime/state/observer.h"

namespace tickwood::runtime {

/// Adds the objects that the program has created and destroyed to its profile.
Observer &objectCounter();

} // namespace tickwood::runtime
