#pragma once

#include "runtime/tree/timer_tree.h"

namespace tickwood::runtime {

/// TimerTree::callee, for the calling thread's tree, without need of a RuntimeScope.
LivePath &calleeOf(TimerTree &tree, LivePath &caller, Key key);

/// The calling thread's path for the same call path as `other`, which may be any thread's.
/// Null stands for the root.
LivePath &samePathHere(const LivePath *other);

} // namespace tickwood::runtime
