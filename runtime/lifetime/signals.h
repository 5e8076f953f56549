#pragma once

#include "runtime/os/redirection.h"
#include "runtime/state/observer.h"

// The runtime's handler stands in for the default action of every signal that kills, to save the
// profile, and takes the sampler's signal. Code that asks for an action or a mask is told its own.

namespace tickwood::runtime {

/// Takes over the signals. The observer unblocks the sampler's in each thread.
Observer &watchSignals();
void addSignalRedirections(Redirections &redirections);

/// MPI libraries catch faults, print a trace and die. Puts the saving before that.
void precedeFaultHandlers();

} // namespace tickwood::runtime
