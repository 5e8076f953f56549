#pragma once

#include "runtime/os/redirection.h"

// A forked child keeps its parent's call paths, and none of their counts.

namespace tickwood::runtime {

void watchForks();
/// For the ways to fork that run no handlers, and to do other things that the runtime must see.
void addForkRedirections(Redirections &redirections);

} // namespace tickwood::runtime
