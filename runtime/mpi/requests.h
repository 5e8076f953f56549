#pragma once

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

void rememberReceive(MPI_Request request, const Transfer &posted);
void rememberPersistent(MPI_Request request, const Transfer &transfer);
void recordStart(MPI_Request request);
void forgetRequest(MPI_Request request);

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

} // namespace tickwood::mpi
