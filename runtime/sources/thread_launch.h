#pragma once

#include "runtime/os/redirection.h"

// A new thread works in the stage of the thread that launched it, and pauses with it.

namespace tickwood::runtime {

void addLaunchRedirections(Redirections &redirections);

} // namespace tickwood::runtime
