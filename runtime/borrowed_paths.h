#pragma once

#include "runtime/timer_tree.h"

namespace tickwood::runtime {

/// TimerTree::callee, for the calling thread's tree, without need of a RuntimeScope.
Node &calleeOf(TimerTree &tree, Node &caller, Key key);

/// The calling thread's node for the same call path as `other`, which may be any thread's.
/// Null stands for the root.
Node &sameNodeHere(const Node *other);

} // namespace tickwood::runtime
