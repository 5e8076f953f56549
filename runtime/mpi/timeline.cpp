#include "runtime/mpi/timeline.h"

#include "runtime/mpi/communicators.h"
#include "runtime/mpi/handle_table.h"
#include "runtime/mpi/world_ranks.h"
#include "runtime/trace/link.h"

#define XXH_INLINE_ALL
#define XXH_NO_XXH3
#include <xxhash.h>

#include <memory>
#include <numeric>
#include <utility>

namespace tickwood::mpi {
namespace {

using trace::EventKind;
using Kind = Transfer::Kind;
using Word = std::uint64_t;

struct Identity {
  std::atomic<std::uint32_t> number; ///< In this process; 0 until it is defined.
  Word id;                           ///< The same in every member.
};

constinit HandleTable<MPI_Comm, Identity> identities;
/// How many communicators with the same parent and members there have been.
constinit HandleTable<Word, std::atomic<Word>> namesakes;
constinit HandleTable<MPI_Message, Transfer> matchedMessages;
constinit std::atomic<std::uint32_t> nextNumber = trace::firstDefinedCommunicator;
constinit std::atomic<Word> nextRequest = 1;

void emit(EventKind kind, std::initializer_list<Word> fields, Word ticks = 0) {
  tickwood_trace_event(kind, fields, ticks);
}

Word mix(Word hash, Word value) { return XXH64(&value, sizeof value, hash); }

template <typename Element> auto allocate(std::size_t count) {
  return std::unique_ptr<Element[], decltype(&std::free)>(
      static_cast<Element *>(std::calloc(count, sizeof(Element))), &std::free);
}

/// Fills `members` with world ranks, and returns their hash.
Word listMembers(MPI_Comm communicator, bool areRemote, std::span<Word> members) {
  const auto ranks = allocate<int>(2 * members.size());
  if (ranks == nullptr)
    return 0;
  int *translated = &ranks[members.size()];
  std::iota(ranks.get(), translated, 0);
  translateToWorld(communicator, areRemote, {ranks.get(), translated}, translated);
  std::copy_n(translated, members.size(), members.begin());
  return XXH64(members.data(), members.size_bytes(), 0);
}

/// The members create their communicators in the same order, so they agree on an id without a word.
void define(Identity &identity, MPI_Comm model, Word parentId) {
  constexpr std::size_t headSize = 3;
  const Shape shape = shapeOf(model);
  const std::size_t count = shape.size + (shape.isInter ? shape.peers : 0);
  const auto numbers = allocate<Word>(headSize + count);
  if (numbers == nullptr)
    return;
  const std::span members(&numbers[headSize], count);
  Word hash = listMembers(model, /*areRemote=*/false, members.first(shape.size));
  if (shape.isInter)
    hash += listMembers(model, /*areRemote=*/true, members.subspan(shape.size));
  hash = mix(hash, parentId);
  std::atomic<Word> *earlier = namesakes.findOrAdd(hash);
  numbers[0] = nextNumber++;
  numbers[1] = identity.id = mix(hash, earlier != nullptr ? ++*earlier : 0);
  numbers[2] = shape.size;
  // One member lists them all, or the trace would grow with the square of the job.
  tickwood_trace_define(trace::Definition::Communicator,
                        {numbers.get(), headSize + (shape.rank == 0 ? count : 0)});
  identity.number = numbers[0];
}

/// Null for the world. One whose creation was not seen, such as MPI_COMM_SELF, is defined now.
const Identity *identityOf(MPI_Comm communicator) {
  if (communicator == MPI_COMM_WORLD || communicator == MPI_COMM_NULL)
    return nullptr;
  Identity *identity = identities.findOrAdd(communicator);
  if (identity != nullptr && identity->number == 0)
    define(*identity, communicator, 0);
  return identity;
}

std::uint32_t numberOf(MPI_Comm communicator) {
  const Identity *identity = identityOf(communicator);
  return identity != nullptr ? identity->number.load() : trace::worldCommunicator;
}

bool isStill(MPI_Comm communicator, std::uint32_t number) {
  const Identity *identity = identities.find(communicator);
  return communicator == MPI_COMM_WORLD || (identity != nullptr && identity->number == number);
}

void traceCollective(const Transfer &transfer) {
  int root = -1;
  if (transfer.peer == MPI_ROOT)
    PMPI_Comm_rank(MPI_COMM_WORLD, &root);
  else if (transfer.peer >= 0)
    root = std::max(worldRankOf(transfer.communicator, transfer.peer), -1);
  const runtime::LivePath *call = tickwood_thread.position.cursor->path;
  if (call == nullptr || call->parent == nullptr)
    return;
  const Word now = tickwood_trace_now();
  emit(EventKind::Collective,
       {numberOf(transfer.communicator), static_cast<Word>(root + 1), transfer.bytes,
        call->routine->traceKey(), runtime::elapsed(tickwood_thread.events->callStart, now),
        transfer.receivedBytes},
       now);
}

} // namespace

void traceDeparture(Transfer transfer) {
  // By the time that a send returns, its message may have arrived.
  if (transfer.kind == Kind::Send && transfer.worldPeer >= 0)
    emit(EventKind::Send,
         {numberOf(transfer.communicator), static_cast<Word>(transfer.worldPeer),
          static_cast<Word>(transfer.tag), transfer.bytes, transfer.sendRequest},
         tickwood_thread.events->callStart);
  else if (transfer.kind == Kind::Reduction || transfer.kind == Kind::OtherCollective)
    traceCollective(transfer);
}

Transfer tracePosting(Transfer transfer) {
  // A persistent request may be started again after its communicator is freed.
  if (transfer.request == 0) {
    transfer.communicatorNumber = numberOf(transfer.communicator);
    transfer.worldPeer =
        transfer.peer >= 0 ? worldRankOf(transfer.communicator, transfer.peer) : -1;
  }
  transfer.request = nextRequest++;
  emit(EventKind::Post,
       {transfer.communicatorNumber, static_cast<Word>(std::max(transfer.worldPeer + 1, 0)),
        transfer.tag >= 0 ? static_cast<Word>(transfer.tag) + 1 : 0, transfer.request});
  return transfer;
}

void traceArrival(Transfer transfer) {
  if (transfer.communicator == MPI_COMM_NULL)
    return;
  if (transfer.request == 0)
    transfer.communicatorNumber = numberOf(transfer.communicator);
  if (transfer.worldPeer < 0 && transfer.peer >= 0 &&
      isStill(transfer.communicator, transfer.communicatorNumber))
    transfer.worldPeer = worldRankOf(transfer.communicator, transfer.peer);
  if (transfer.worldPeer < 0 || transfer.tag < 0)
    traceCancellation(transfer);
  else
    emit(EventKind::Receive, {transfer.communicatorNumber, static_cast<Word>(transfer.worldPeer),
                              static_cast<Word>(transfer.tag), transfer.bytes, transfer.request});
}

void traceCancellation(Transfer transfer) {
  if (transfer.request != 0)
    emit(EventKind::Cancel, {transfer.request});
}

Transfer withSendRequest(Transfer transfer) {
  if (transfer.kind == Kind::Send && transfer.worldPeer >= 0)
    transfer.sendRequest = nextRequest++;
  return transfer;
}

void traceSendEnd(std::uint64_t sendRequest, bool wasCancelled) {
  if (sendRequest != 0)
    emit(wasCancelled ? EventKind::Cancel : EventKind::SendDone, {sendRequest});
}

void traceCommunicator(MPI_Comm created, MPI_Comm parent, MPI_Comm model) {
  Identity *identity = created != MPI_COMM_NULL ? identities.findOrAdd(created) : nullptr;
  if (identity == nullptr)
    return;
  const Identity *parentIdentity = identityOf(parent);
  define(*identity, model, parentIdentity != nullptr ? parentIdentity->id : 0);
  emit(EventKind::NewCommunicator, {identity->number});
}

void traceFreeing(MPI_Comm communicator) {
  if (Identity *identity = identities.find(communicator))
    if (const std::uint32_t number = identity->number.exchange(0); number != 0)
      emit(EventKind::FreeCommunicator, {number});
}

void rememberMessage(MPI_Message message, MPI_Comm communicator, const MPI_Status &status) {
  if (message == MPI_MESSAGE_NO_PROC)
    return;
  if (Transfer *entry = matchedMessages.findOrAdd(message))
    *entry = tracePosting({Kind::Receive, 0, communicator, status.MPI_SOURCE, status.MPI_TAG});
}

Transfer takeMessage(const MPI_Message *message) {
  const Transfer unknown{.kind = Kind::Receive};
  Transfer *entry = message != nullptr ? matchedMessages.find(*message) : nullptr;
  return entry != nullptr ? std::exchange(*entry, unknown) : unknown;
}

} // namespace tickwood::mpi
