#include "runtime/mpe/transport.h"

#include "runtime/mpi/world_ranks.h"

#include <dlfcn.h>
#include <sched.h>

namespace tickwood::mpe {
namespace {

MPI_Comm privateWorld;

/// MPI's own function, since Tickwood's wrapper would count our messages as the program's.
template <typename Function> Function *unwrapped(const char *name) {
  Dl_info library{};
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &library);
  return reinterpret_cast<Function *>(
      dlsym(dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD), name));
}

#define UNWRAPPED(function) unwrapped<decltype(function)>(#function)

decltype(&PMPI_Isend) startSend;
decltype(&PMPI_Irecv) startReceive;
decltype(&PMPI_Test) test;

/// Yields between tests, to any rank that shares this core.
void await(MPI_Request &request) {
  for (int isDone = 0; test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0;)
    sched_yield();
}

void sendTo(std::uint32_t rank, const void *bytes, std::size_t size) {
  MPI_Request request{};
  startSend(bytes, static_cast<int>(size), MPI_BYTE, static_cast<int>(rank), 0, privateWorld,
            &request);
  await(request);
}

void receiveFrom(std::uint32_t rank, void *bytes, std::size_t size) {
  MPI_Request request{};
  startReceive(bytes, static_cast<int>(size), MPI_BYTE, static_cast<int>(rank), 0, privateWorld,
               &request);
  await(request);
}

} // namespace

Transport::Transport()
    : TickwoodTransport{.rank = 0, .size = 1, .send = sendTo, .receive = receiveFrom} {
  if (!mpi::hasWorld())
    return;
  int ownRank = 0;
  int ranks = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &ownRank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  rank = ownRank;
  size = ranks;
  if (size == 1)
    return;
  startSend = UNWRAPPED(PMPI_Isend);
  startReceive = UNWRAPPED(PMPI_Irecv);
  test = UNWRAPPED(PMPI_Test);
  MPI_Request request{};
  UNWRAPPED(PMPI_Comm_idup)(MPI_COMM_WORLD, &privateWorld, &request);
  await(request);
}

Transport::~Transport() {
  if (size > 1)
    UNWRAPPED(PMPI_Comm_free)(&privateWorld);
}

} // namespace tickwood::mpe
