#pragma once

#include "runtime/mpi/transfer.h"

// What only the timeline needs to know of MPI calls. All but `takeMessage` need `isTraced`.

namespace tickwood::mpi {

/// `created` may be null, as may `parent`. `model` has the same members, and can be asked for them.
void traceCommunicator(MPI_Comm created, MPI_Comm parent, MPI_Comm model);
void traceFreeing(MPI_Comm communicator);

void rememberMessage(MPI_Message message, MPI_Comm communicator, const MPI_Status &status);
/// The receive of a message that a probe has matched. Call it before MPI forgets the message.
Transfer takeMessage(const MPI_Message *message);

} // namespace tickwood::mpi
