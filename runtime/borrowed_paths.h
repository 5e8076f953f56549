#pragma once

#include "runtime/node.h"

namespace tickwood::runtime {

/// The calling thread's node for the same call path as `other`, which may be any thread's.
/// Null stands for the root.
Node &sameNodeHere(const Node *other);

} // namespace tickwood::runtime
