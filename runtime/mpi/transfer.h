#pragma once

#include "runtime/hooks/library_calls.h"
#include "runtime/mpi/waits.h"

#include <mpi.h>

#include <cstdint>

namespace tickwood::mpi {

/// The data that one MPI operation moves, as this rank sees it.
struct Transfer {
  /// A whole word: copying the padding after a byte stalls on the store that set it.
  enum class Kind : std::uint64_t {
    None,
    Send,
    Receive,
    CountedReceive, ///< Counted when it was posted, and now awaited only for the timeline.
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
  int worldPeer = MPI_UNDEFINED; ///< Only for sends, and receives that have a `request`.
  // Set when the timeline notes that a receive is posted, since the communicator may not last.
  std::uint32_t communicatorNumber = 0;
  std::uint64_t request = 0;
  std::uint64_t sendRequest = 0;   ///< For the timeline, of a send that a later call completes.
  std::uint64_t receivedBytes = 0; ///< Of a collective, if it is traced or contributes nothing.
};

using runtime::tickwood_thread;

inline bool isTraced() { return tickwood_thread.events != nullptr; }

// For a thread that is traced. See timeline.cpp.
void traceDeparture(Transfer transfer);
void traceArrival(Transfer transfer);
[[nodiscard]] Transfer tracePosting(Transfer transfer);
void traceCancellation(Transfer transfer);
/// Gives a send that does not block its `sendRequest`.
[[nodiscard]] Transfer withSendRequest(Transfer transfer);
void traceSendEnd(std::uint64_t sendRequest, bool wasCancelled = false);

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
  if (isTraced()) [[unlikely]]
    traceDeparture(transfer);
  traffic.bytes += transfer.bytes != 0 ? transfer.bytes : transfer.receivedBytes;
  switch (transfer.kind) {
  case Transfer::Kind::None:
  case Transfer::Kind::CountedReceive:
    break;
  case Transfer::Kind::Send:
    runtime::addSend(transfer.worldPeer, transfer.bytes);
    traffic.addSend(transfer.worldPeer);
    break;
  case Transfer::Kind::Receive:
    traffic.addReceive(transfer.communicator, transfer.peer);
    runtime::addTo(Counter::Receives, 1);
    runtime::addTo(Counter::ReceivedBytes, transfer.bytes);
    break;
  case Transfer::Kind::Reduction:
    runtime::addTo(Counter::Reductions, 1);
    [[fallthrough]];
  case Transfer::Kind::OtherCollective:
    runtime::addTo(Counter::CollectiveBytes, transfer.bytes);
    break;
  case Transfer::Kind::OneSided:
    runtime::addTo(Counter::OneSidedCalls, 1);
    runtime::addTo(Counter::OneSidedBytes, transfer.bytes);
    break;
  case Transfer::Kind::File:
    runtime::addTo(Counter::FileBytes, transfer.bytes);
    break;
  }
}

/// Records what a receive or a read turned out to be.
[[gnu::always_inline]] inline void recordArrival(Transfer posted, const MPI_Status &status) {
  if (posted.kind == Transfer::Kind::None)
    return;
  if (posted.kind == Transfer::Kind::CountedReceive) [[unlikely]] {
    traceArrival(posted);
    return;
  }
  if (posted.kind == Transfer::Kind::Receive) {
    if (status.MPI_SOURCE == MPI_PROC_NULL)
      return;
    posted.peer = status.MPI_SOURCE;
    posted.tag = status.MPI_TAG;
  }
  posted.bytes = bytesIn(status);
  record(posted);
  if (isTraced() && posted.kind == Transfer::Kind::Receive) [[unlikely]]
    traceArrival(posted);
}

} // namespace tickwood::mpi
