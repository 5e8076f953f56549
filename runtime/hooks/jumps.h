#pragma once

#include "runtime/os/redirection.h"

// Where control leaves calls without their exit hooks: longjmp, a catch, and a switch of fibers.

namespace tickwood::runtime {

void addJumpRedirections(Redirections &redirections);

} // namespace tickwood::runtime
