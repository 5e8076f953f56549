#include "runtime/mpi/requests.h"

#include "runtime/mpi/handle_table.h"

#include <utility>

namespace tickwood::mpi {
namespace {

constinit HandleTable<MPI_Request, Request> table;

void remember(MPI_Request handle, const Request &request) {
  if (Request *entry = table.findOrAdd(handle))
    *entry = request;
}

bool wasCancelled(const MPI_Status &status) {
  int isCancelled = 0;
  PMPI_Test_cancelled(&status, &isCancelled);
  return isCancelled != 0;
}

} // namespace

void rememberReceive(MPI_Request request, const Transfer &posted) {
  if (posted.kind != Transfer::Kind::None)
    remember(request, {.transfer = posted, .isReceiving = true});
}

void rememberPersistent(MPI_Request request, const Transfer &transfer) {
  remember(request, {.transfer = transfer, .isPersistent = true});
}

void recordStart(MPI_Request request) {
  Request *entry = table.find(request);
  if (entry == nullptr || !entry->isPersistent)
    return;
  if (entry->transfer.kind == Transfer::Kind::Receive)
    entry->isReceiving = true;
  else
    record(entry->transfer);
}

void forgetRequest(MPI_Request request) {
  if (Request *entry = table.find(request))
    *entry = {};
}

AwaitedReceives::AwaitedReceives(int count, const MPI_Request *requests, int statusCount,
                                 MPI_Status *statuses)
    : count(requests != nullptr ? count : 0), requests(requests), usedStatuses(statuses) {
  for (int index = 0; index < this->count; ++index) {
    Request *entry = table.find(requests[index]);
    if (entry == nullptr || !entry->isReceiving)
      continue;
    entry->isReceiving = false;
    if (slots == nullptr && !reserve(statusCount))
      continue;
    slots[index].request = entry;
    slots[index].posted = entry->transfer;
  }
}

bool AwaitedReceives::reserve(int statusCount) {
  MPI_Status *ownStatuses = inlineStatuses.data();
  if (count <= inlineCount) {
    slots = inlineSlots.data();
  } else {
    heap = std::malloc((count * sizeof(Slot)) + (statusCount * sizeof(MPI_Status)));
    if (heap == nullptr)
      return false;
    slots = static_cast<Slot *>(heap);
    ownStatuses = reinterpret_cast<MPI_Status *>(slots + count);
  }
  for (int index = 0; index < count; ++index)
    slots[index].request = nullptr;
  if (usedStatuses == MPI_STATUS_IGNORE)
    usedStatuses = ownStatuses;
  return true;
}

AwaitedReceives::~AwaitedReceives() {
  if (slots == nullptr)
    return;
  for (int index = 0; index < count; ++index)
    if (slots[index].request != nullptr && requests[index] != MPI_REQUEST_NULL)
      slots[index].request->isReceiving = true;
  if (heap != nullptr)
    std::free(heap);
}

void AwaitedReceives::finish(int result, int index, int statusIndex) {
  if (slots == nullptr || index == MPI_UNDEFINED || slots[index].request == nullptr)
    return;
  const MPI_Status &status = usedStatuses[statusIndex];
  if (result != MPI_SUCCESS && status.MPI_ERROR != MPI_SUCCESS)
    return;
  slots[index].request = nullptr;
  if (!wasCancelled(status))
    recordArrival(slots[index].posted, status);
}

} // namespace tickwood::mpi
