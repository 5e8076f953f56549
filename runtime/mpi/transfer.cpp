#include "runtime/mpi/transfer.h"

#include "runtime/library_calls.h"

namespace tickwood::mpi {
namespace {

using runtime::tickwood_count;

std::uint64_t bytesIn(const MPI_Status &status) {
  int count = 0;
  PMPI_Get_count(&status, MPI_BYTE, &count);
  MPI_Count bytes = count;
  if (count == MPI_UNDEFINED)
    PMPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

} // namespace

void record(const Transfer &transfer) {
  switch (transfer.kind) {
  case Transfer::Kind::None:
    break;
  case Transfer::Kind::Send:
    runtime::tickwood_count_send(transfer.worldPeer, transfer.bytes);
    break;
  case Transfer::Kind::Receive:
    tickwood_count(Counter::Receives, 1);
    tickwood_count(Counter::ReceivedBytes, transfer.bytes);
    break;
  case Transfer::Kind::Reduction:
    tickwood_count(Counter::Reductions, 1);
    [[fallthrough]];
  case Transfer::Kind::OtherCollective:
    tickwood_count(Counter::CollectiveBytes, transfer.bytes);
    break;
  case Transfer::Kind::OneSided:
    tickwood_count(Counter::OneSidedCalls, 1);
    tickwood_count(Counter::OneSidedBytes, transfer.bytes);
    break;
  case Transfer::Kind::File:
    tickwood_count(Counter::FileBytes, transfer.bytes);
    break;
  }
}

void recordArrival(Transfer posted, const MPI_Status &status) {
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
