#pragma once

#include "runtime/mpi/handle_table.h"
#include "runtime/mpi/transfer.h"

#include <array>

// What Tickwood remembers of a request between calls. MPI lets only one thread use a request at a
// time, so none of this locks.

namespace tickwood::mpi {

struct Request {
  Transfer transfer;
  bool isPersistent = false;
  bool isReceiving = false;
};

inline constinit HandleTable<MPI_Request, Request> knownRequests;

[[gnu::always_inline]] inline void rememberReceive(MPI_Request request, const Transfer &posted) {
  if (posted.kind == Transfer::Kind::None)
    return;
  if (Request *entry = knownRequests.findOrAdd(request))
    *entry = {.transfer = isTraced() ? tracePosting(posted) : posted, .isReceiving = true};
}

inline void rememberPersistent(MPI_Request request, const Transfer &transfer) {
  if (Request *entry = knownRequests.findOrAdd(request))
    *entry = {.transfer = transfer, .isPersistent = true};
}

inline void recordStart(MPI_Request request) {
  Request *entry = knownRequests.find(request);
  if (entry == nullptr || !entry->isPersistent)
    return;
  if (entry->transfer.kind != Transfer::Kind::Receive) {
    record(entry->transfer);
    return;
  }
  entry->isReceiving = true;
  if (isTraced())
    entry->transfer = tracePosting(entry->transfer);
}

inline void forgetRequest(MPI_Request request) {
  if (Request *entry = knownRequests.find(request))
    *entry = {};
}

inline bool wasCancelled(const MPI_Status &status) {
  int isCancelled = 0;
  PMPI_Test_cancelled(&status, &isCancelled);
  return isCancelled != 0;
}

/// The receives among the requests of one wait or test. They leave the table until it returns,
/// since MPI may meanwhile give a finished request's handle to another thread.
class AwaitedReceives {
public:
  /// `statuses` has `statusCount` elements, unless the program ignores them.
  AwaitedReceives(int count, const MPI_Request *requests, int statusCount, MPI_Status *statuses);
  AwaitedReceives(const AwaitedReceives &) = delete;
  AwaitedReceives &operator=(const AwaitedReceives &) = delete;
  ~AwaitedReceives();

  /// To pass to MPI.
  [[nodiscard]] MPI_Status *statuses() const { return usedStatuses; }

  /// Records a request that has finished, given what the call returned.
  void finish(int result, int index, int statusIndex);

private:
  /// Starts uninitialised, since most go unused.
  struct Slot {
    Request *request;
    union {
      Transfer posted;
    };
    Slot() {} // NOLINT(modernize-use-equals-default,cppcoreguidelines-pro-type-member-init)
  };

  static constexpr int inlineCount = 32;

  bool reserve(int statusCount);

  int count;
  const MPI_Request *requests;
  MPI_Status *usedStatuses;
  Slot *slots = nullptr; ///< Null if there is no receive.
  void *heap = nullptr;
  std::array<Slot, inlineCount> inlineSlots;
  std::array<MPI_Status, inlineCount> inlineStatuses;
};

inline AwaitedReceives::AwaitedReceives(int count, const MPI_Request *requests, int statusCount,
                                        MPI_Status *statuses)
    : count(requests != nullptr ? count : 0), requests(requests), usedStatuses(statuses) {
  for (int index = 0; index < this->count; ++index) {
    Request *entry = knownRequests.find(requests[index]);
    if (entry == nullptr || !entry->isReceiving)
      continue;
    entry->isReceiving = false;
    if (slots == nullptr && !reserve(statusCount))
      continue;
    slots[index].request = entry;
    slots[index].posted = entry->transfer;
  }
}

inline bool AwaitedReceives::reserve(int statusCount) {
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

inline AwaitedReceives::~AwaitedReceives() {
  if (slots == nullptr)
    return;
  for (int index = 0; index < count; ++index)
    if (slots[index].request != nullptr && requests[index] != MPI_REQUEST_NULL)
      slots[index].request->isReceiving = true;
  if (heap != nullptr)
    std::free(heap);
}

inline void AwaitedReceives::finish(int result, int index, int statusIndex) {
  if (slots == nullptr || index == MPI_UNDEFINED || slots[index].request == nullptr)
    return;
  const MPI_Status &status = usedStatuses[statusIndex];
  if (result != MPI_SUCCESS && status.MPI_ERROR != MPI_SUCCESS)
    return;
  slots[index].request = nullptr;
  const Transfer &posted = slots[index].posted;
  if (posted.kind == Transfer::Kind::CountedReceive || !wasCancelled(status))
    recordArrival(posted, status);
  else if (isTraced())
    traceCancellation(posted);
}

} // namespace tickwood::mpi
