#pragma once

#include "runtime/mpi/inline_hooks.h"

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

inline std::uint64_t bytesIn(const MPI_Status &status) {
  int count = 0;
  PMPI_Get_count(&status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (count == MPI_UNDEFINED)
    PMPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

/// Charges the open MPI call. Every transfer passes through here, once.
[[gnu::always_inline]] inline void record(const Transfer &transfer) {
  switch (transfer.kind) {
  case Transfer::Kind::None:
    break;
  case Transfer::Kind::Send:
    addSend(transfer.worldPeer, transfer.bytes);
    break;
  case Transfer::Kind::Receive:
    addTo(Counter::Receives, 1);
    addTo(Counter::ReceivedBytes, transfer.bytes);
    break;
  case Transfer::Kind::Reduction:
    addTo(Counter::Reductions, 1);
    [[fallthrough]];
  case Transfer::Kind::OtherCollective:
    addTo(Counter::CollectiveBytes, transfer.bytes);
    break;
  case Transfer::Kind::OneSided:
    addTo(Counter::OneSidedCalls, 1);
    addTo(Counter::OneSidedBytes, transfer.bytes);
    break;
  case Transfer::Kind::File:
    addTo(Counter::FileBytes, transfer.bytes);
    break;
  }
}

/// Records what a receive or a read turned out to be.
[[gnu::always_inline]] inline void recordArrival(Transfer posted, const MPI_Status &status) {
  if (posted.kind == Transfer::Kind::None)
    return;
  if (posted.kind == Transfer::Kind::Receive) {
    if (status.MPI_SOURCE == MPI_PROC_NULL)
      return;
    posted.peer = status.MPI_SOURCE;
    posted.tag = status.MPI_TAG;
  }
  posted.bytes = bytesIn(status);
  record(posted);
}

} // namespace tickwood::mpi
