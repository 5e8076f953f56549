#pragma once

#include "runtime/state/job_link.h"

// Tickwood's own messages, on a private copy of MPI_COMM_WORLD. The MPI and MPE libraries each
// compile this module, and each has at most one transport open.

namespace tickwood::mpi {

/// Called again and again while some ranks have not come, with the seconds that have passed.
using WhileWaiting = void (*)(const TickwoodTransport &transport, double seconds);

/// Joins the ranks of MPI_COMM_WORLD, or this process alone without MPI. Collective.
TickwoodTransport openTransport(WhileWaiting whileWaiting = nullptr);

/// Collective.
void closeTransport(const TickwoodTransport &transport);

} // namespace tickwood::mpi
