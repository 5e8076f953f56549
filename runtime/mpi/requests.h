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
  bool isAwaited = false; ///< Its end must be recorded: a receive, or a send that is traced.
};

inline constinit HandleTable<MPI_Request, Request> knownRequests;

[[gnu::always_inline]] inline void rememberReceive(MPI_Request request, const Transfer &posted) {
  if (posted.kind == Transfer::Kind::None)
    return;
  if (Request *entry = knownRequests.findOrAdd(request))
    *entry = {.transfer = isTraced() ? tracePosting(posted) : posted, .isAwaited = true};
}

/// For a thread that is traced. MPI gives sends that are done at once one shared handle, which
/// would not tell them apart later, so those end here.
inline void rememberSend(MPI_Request request, const Transfer &sent) {
  if (sent.sendRequest == 0)
    return;
  int isDone = 0;
  PMPI_Request_get_status(request, &isDone, MPI_STATUS_IGNORE);
  if (Request *entry = isDone == 0 ? knownRequests.findOrAdd(request) : nullptr)
    *entry = {.transfer = sent, .isAwaited = true};
  else
    traceSendEnd(sent.sendRequest);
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
    if (isTraced()) [[unlikely]] {
      entry->transfer = withSendRequest(entry->transfer);
      entry->isAwaited = entry->transfer.sendRequest != 0;
    }
    record(entry->transfer);
    return;
  }
  entry->isAwaited = true;
  if (isTraced())
    entry->transfer = tracePosting(entry->transfer);
}

inline void forgetRequest(MPI_Request request) {
  Request *entry = knownRequests.find(request);
  if (entry == nullptr)
    return;
  if (entry->isAwaited && isTraced())
    traceSendEnd(entry->transfer.sendRequest);
  *entry = {};
}

inline bool wasCancelled(const MPI_Status &status) {
  int isCancelled = 0;
  PMPI_Test_cancelled(&status, &isCancelled);
  return isCancelled != 0;
}

/// The awaited among the requests of one wait or test. They leave the table until it returns,
/// since MPI may meanwhile give a finished request's handle to another thread.
class AwaitedRequests {
public:
  /// `statuses` has `statusCount` elements, unless the program ignores them.
  AwaitedRequests(int count, const MPI_Request *requests, int statusCount, MPI_Status *statuses);
  AwaitedRequests(const AwaitedRequests &) = delete;
  AwaitedRequests &operator=(const AwaitedRequests &) = delete;
  ~AwaitedRequests();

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
  Slot *slots = nullptr; ///< Null if none is awaited.
  void *heap = nullptr;
  std::array<Slot, inlineCount> inlineSlots;
  std::array<MPI_Status, inlineCount> inlineStatuses;
};

inline AwaitedRequests::AwaitedRequests(int count, const MPI_Request *requests, int statusCount,
                                        MPI_Status *statuses)
    : count(requests != nullptr ? count : 0), requests(requests), usedStatuses(statuses) {
  for (int index = 0; index < this->count; ++index) {
    Request *entry = knownRequests.find(requests[index]);
    if (entry == nullptr || !entry->isAwaited)
      continue;
    entry->isAwaited = false;
    if (slots == nullptr && !reserve(statusCount))
      continue;
    slots[index].request = entry;
    slots[index].posted = entry->transfer;
  }
}

inline bool AwaitedRequests::reserve(int statusCount) {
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

inline AwaitedRequests::~AwaitedRequests() {
  if (slots == nullptr)
    return;
  for (int index = 0; index < count; ++index)
    if (slots[index].request != nullptr && requests[index] != MPI_REQUEST_NULL)
      slots[index].request->isAwaited = true;
  if (heap != nullptr)
    std::free(heap);
}

inline void AwaitedRequests::finish(int result, int index, int statusIndex) {
  if (slots == nullptr || index == MPI_UNDEFINED || slots[index].request == nullptr)
    return;
  const MPI_Status &status = usedStatuses[statusIndex];
  if (result != MPI_SUCCESS && status.MPI_ERROR != MPI_SUCCESS)
    return;
  slots[index].request = nullptr;
  const Transfer &posted = slots[index].posted;
  const bool isCancelled = posted.kind != Transfer::Kind::CountedReceive && wasCancelled(status);
  if (posted.sendRequest != 0) [[unlikely]]
    traceSendEnd(posted.sendRequest, isCancelled);
  if (posted.kind == Transfer::Kind::Send)
    return;
  if (!isCancelled)
    recordArrival(posted, status);
  else if (isTraced())
    traceCancellation(posted);
}

} // namespace tickwood::mpi
