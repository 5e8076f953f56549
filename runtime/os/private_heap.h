#pragma once

#include "runtime/os/mutex.h"

namespace tickwood::runtime {

/// Guards the runtime's own heap. The last lock in the order of locking.
extern constinit Mutex heapMutex;

} // namespace tickwood::runtime
