#pragma once

#include <mpi.h>

#include <cstdint>

namespace tickwood::mpi {

/// The data that one MPI operation moves, as this rank sees it.
struct Transfer {
  enum class Kind : std::uint8_t {
    None,
    Send,
    Receive,
    Reduction,
    OtherCollective,
    OneSided,
    File
  };

  Kind kind = Kind::None;
  std::uint64_t bytes = 0;
  MPI_Comm communicator = MPI_COMM_NULL;
  int peer = MPI_UNDEFINED; ///< A destination, source, root or target, as the call names it.
  int tag = 0;
  int worldPeer = MPI_UNDEFINED; ///< Only for sends.
};

/// Charges the open MPI call. Every transfer passes through here, once.
void record(const Transfer &transfer);

/// Records what a receive or a read turned out to be.
void recordArrival(Transfer posted, const MPI_Status &status);

} // namespace tickwood::mpi
