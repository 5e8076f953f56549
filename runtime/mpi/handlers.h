#pragma once

#include "runtime/mpi/descriptions.h"
#include "runtime/mpi/job.h"
#include "runtime/mpi/requests.h"
#include "runtime/mpi/timeline.h"

// A handler takes MPI's own function and its arguments, calls it, and records what it did.
// Arguments reach MPI unchecked, so that its error handling sees what the program passed.

namespace tickwood::mpi {

/// A handler that needs no types from mpi.h. It runs under any MPI.
template <typename Handler> struct Untyped : Handler {};
template <typename Handler> Untyped(Handler) -> Untyped<Handler>;

template <typename> inline constexpr bool isUntyped = false;
template <typename Handler> inline constexpr bool isUntyped<Untyped<Handler>> = true;

inline constexpr Untyped timed{[](auto call, auto... words) { return call(words...); }};

inline constexpr Untyped startsJob{[](auto call, auto... words) {
  // A call that fails may not return.
  tickwood_job_started(0, 0);
  const int result = call(words...);
  if (result == MPI_SUCCESS)
    startJob();
  return result;
}};

inline constexpr Untyped finishesJob{[](auto call) {
  finishJob();
  return call();
}};

inline constexpr Untyped abortsJob{[](auto call, auto... words) {
  abortJob();
  return call(words...);
}};

inline auto lastOf(auto... arguments) {
  return std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
}

template <auto... describe>
inline constexpr auto counted = [](auto call, auto... arguments) {
  const int result = call(arguments...);
  const auto recordOne = [&](auto description) { record(description(arguments...)); };
  if (result == MPI_SUCCESS)
    (recordOne(describe), ...);
  return result;
};

/// For calls whose last argument receives a request.
template <auto remember, auto describe>
inline constexpr auto remembered = [](auto call, auto... arguments) {
  const int result = call(arguments...);
  if (result == MPI_SUCCESS)
    remember(*lastOf(arguments...), describe(arguments...));
  return result;
};

template <auto describe>
inline constexpr auto persistent = remembered<rememberPersistent, describe>;
template <auto describe>
inline constexpr auto postedReceive = remembered<rememberReceive, describe>;

inline constexpr auto postedSend = [](auto call, auto... arguments) {
  if (!isTraced()) [[likely]]
    return counted<send>(call, arguments...);
  const int result = call(arguments...);
  if (result == MPI_SUCCESS) {
    const Transfer sent = withSendRequest(send(arguments...));
    record(sent);
    rememberSend(*lastOf(arguments...), sent);
  }
  return result;
};

/// For calls whose last argument receives a status, which the program may ignore.
[[gnu::always_inline]] inline int withStatus(auto onSuccess, auto call, auto... arguments) {
  MPI_Status own{};
  std::tuple passed(arguments...);
  MPI_Status *&status = std::get<sizeof...(arguments) - 1>(passed);
  if (status == MPI_STATUS_IGNORE)
    status = &own;
  const int result = std::apply(call, passed);
  if (result == MPI_SUCCESS)
    onSuccess(*status);
  return result;
}

template <auto describe>
inline constexpr auto blockingReceive = [](auto call, auto... arguments) {
  return withStatus(
      [&](const MPI_Status &status) { recordArrival(describe(arguments...), status); }, call,
      arguments...);
};

// A message that a probe has matched no longer says which communicator it came on.

inline constexpr auto tryMatching = [](auto call, int peer, int tag, MPI_Comm communicator,
                                       int *isFound, MPI_Message *message, MPI_Status *status) {
  const auto remember = [&](const MPI_Status &found) {
    if (isTraced() && *isFound != 0)
      rememberMessage(*message, communicator, found);
  };
  return withStatus(remember, call, peer, tag, communicator, isFound, message, status);
};

inline constexpr auto match = [](auto call, int peer, int tag, MPI_Comm communicator,
                                 MPI_Message *message, MPI_Status *status) {
  int isFound = 1;
  return tryMatching(
      [&](auto... passed) { return call(peer, tag, communicator, message, lastOf(passed...)); },
      peer, tag, communicator, &isFound, message, status);
};

inline constexpr auto receiveMatched = [](auto call, void *buffer, auto count, MPI_Datatype type,
                                          MPI_Message *message, MPI_Status *status) {
  const Transfer matched = takeMessage(message);
  return withStatus([&](const MPI_Status &filled) { recordArrival(matched, filled); }, call, buffer,
                    count, type, message, status);
};

inline constexpr auto postMatched = [](auto call, void *buffer, auto count, MPI_Datatype type,
                                       MPI_Message *message, MPI_Request *request) {
  const Transfer matched = takeMessage(message);
  const int result = call(buffer, count, type, message, request);
  if (Request *entry = result == MPI_SUCCESS ? knownRequests.findOrAdd(*request) : nullptr)
    *entry = {.transfer = matched, .isAwaited = true};
  return result;
};

/// A read can stop short at the end of the file.
template <auto describe> inline constexpr auto fileRead = blockingReceive<describe>;

template <auto describe>
inline constexpr auto exchange = [](auto call, auto... arguments) {
  return blockingReceive<describe>(
      [call](auto... passed) { return counted<sendInExchange>(call, passed...); }, arguments...);
};

template <auto describe>
inline constexpr auto postedExchange = [](auto call, auto... arguments) {
  if (!isTraced())
    return counted<sendInExchange, describe>(call, arguments...);
  const int result = call(arguments...);
  if (result != MPI_SUCCESS)
    return result;
  const Transfer sent = withSendRequest(sendInExchange(arguments...));
  Transfer posted = describe(arguments...);
  record(sent);
  record(posted);
  if (posted.kind == Transfer::Kind::Receive) {
    posted.kind = Transfer::Kind::CountedReceive;
    posted.sendRequest = sent.sendRequest;
    rememberReceive(*lastOf(arguments...), posted);
  } else {
    rememberSend(*lastOf(arguments...), sent);
  }
  return result;
};

/// For calls whose last argument receives a communicator; with a parent, the first is that.
template <bool HasParent>
inline constexpr auto newCommunicator = [](auto call, auto first, auto... arguments) {
  const int result = call(first, arguments...);
  if (result == MPI_SUCCESS && isTraced()) {
    if constexpr (HasParent)
      traceCommunicator(*lastOf(arguments...), first, *lastOf(arguments...));
    else
      traceCommunicator(*lastOf(arguments...), MPI_COMM_NULL, *lastOf(arguments...));
  }
  return result;
};

inline constexpr auto derives = newCommunicator<true>;
inline constexpr auto connects = newCommunicator<false>;

/// The copy comes last but one, and may not be asked about yet.
inline constexpr auto duplicatesLater = [](auto call, MPI_Comm parent, auto... arguments) {
  const int result = call(parent, arguments...);
  if (result == MPI_SUCCESS && isTraced())
    traceCommunicator(*std::get<sizeof...(arguments) - 2>(std::tuple(arguments...)), parent,
                      parent);
  return result;
};

inline constexpr auto startAll = [](auto call, int count, MPI_Request *requests) {
  const int result = call(count, requests);
  for (int index = 0; result == MPI_SUCCESS && index < count; ++index)
    recordStart(requests[index]);
  return result;
};

inline constexpr auto start = [](auto call, MPI_Request *request) {
  return startAll([&](auto...) { return call(request); }, 1, request);
};

inline constexpr auto freeRequest = [](auto call, MPI_Request *request) {
  if (request != nullptr)
    forgetRequest(*request);
  return call(request);
};

inline constexpr auto freeCommunicator = [](auto call, MPI_Comm *communicator) {
  MPI_Comm handle = communicator != nullptr ? *communicator : MPI_COMM_NULL;
  if (isTraced())
    traceFreeing(handle);
  beginFreeing(handle);
  const int result = call(communicator);
  endFreeing(handle);
  return result;
};

/// Calls from inside MPI are not recorded, but a callback there may free what Tickwood knows.
template <typename Handler>
inline constexpr bool runsInsideMpi =
    isUntyped<Handler> || std::is_same_v<const Handler, decltype(freeCommunicator)> ||
    std::is_same_v<const Handler, decltype(freeRequest)>;

// Each wait is a test that always succeeds.

inline bool filledStatuses(int result) {
  return result == MPI_SUCCESS || result == MPI_ERR_IN_STATUS;
}

inline constexpr auto testAll = [](auto call, int count, MPI_Request *requests, int *isDone,
                                   MPI_Status *statuses) {
  AwaitedRequests awaited(count, requests, count, statuses);
  const int result = call(count, requests, isDone, awaited.statuses());
  if (filledStatuses(result) && *isDone != 0)
    for (int index = 0; index < count; ++index)
      awaited.finish(result, index, index);
  return result;
};

inline constexpr auto waitAll = [](auto call, int count, MPI_Request *requests,
                                   MPI_Status *statuses) {
  int isDone = 1;
  return testAll([&](auto... passed) { return call(count, requests, lastOf(passed...)); }, count,
                 requests, &isDone, statuses);
};

inline constexpr auto testAny = [](auto call, int count, MPI_Request *requests, int *index,
                                   int *isDone, MPI_Status *status) {
  AwaitedRequests awaited(count, requests, 1, status);
  const int result = call(count, requests, index, isDone, awaited.statuses());
  if (result == MPI_SUCCESS && *isDone != 0)
    awaited.finish(result, *index, 0);
  return result;
};

inline constexpr auto waitAny = [](auto call, int count, MPI_Request *requests, int *index,
                                   MPI_Status *status) {
  int isDone = 1;
  return testAny([&](auto... passed) { return call(count, requests, index, lastOf(passed...)); },
                 count, requests, index, &isDone, status);
};

inline constexpr auto testOne = [](auto call, MPI_Request *request, int *isDone,
                                   MPI_Status *status) {
  int index = 0;
  return testAny([&](auto... passed) { return call(request, isDone, lastOf(passed...)); }, 1,
                 request, &index, isDone, status);
};

inline constexpr auto waitOne = [](auto call, MPI_Request *request, MPI_Status *status) {
  int isDone = 1;
  return testOne([&](auto... passed) { return call(request, lastOf(passed...)); }, request, &isDone,
                 status);
};

inline constexpr auto completeSome = [](auto call, int count, MPI_Request *requests, int *doneCount,
                                        int *indices, MPI_Status *statuses) {
  AwaitedRequests awaited(count, requests, count, statuses);
  const int result = call(count, requests, doneCount, indices, awaited.statuses());
  if (filledStatuses(result))
    for (int done = 0; done < *doneCount; ++done)
      awaited.finish(result, indices[done], done);
  return result;
};

} // namespace tickwood::mpi
