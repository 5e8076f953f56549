#pragma once

// The start and end of an MPI job. Each is safe under another MPI than Tickwood was built for.

namespace tickwood::mpi {

/// Whether the program's MPI has the handles and constants that this library was compiled with.
bool isExpectedMpi();

/// Just after MPI_Init. Collective.
void startJob();

/// Just before MPI_Finalize. Collective.
void finishJob();

/// Just before MPI_Abort.
void abortJob();

} // namespace tickwood::mpi
