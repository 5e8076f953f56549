#include "runtime/mpi/transport.h"

#include "runtime/mpi/world_ranks.h"

#include <algorithm>
#include <ctime>

#include <dlfcn.h>

namespace tickwood::mpi {
namespace {

constexpr std::size_t largestMessage = 1 << 30;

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
decltype(&PMPI_Test) testRequest;

/// Sleeps between tests, since spinning would slow the ranks that share a core with this one.
void await(MPI_Request &request, const auto &whileWaiting) {
  constexpr double spinSeconds = 20e-6;
  constexpr timespec nap{.tv_nsec = 50'000};
  const double start = PMPI_Wtime();
  int isDone = 0;
  while (testRequest(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0)
    if (const double seconds = PMPI_Wtime() - start; seconds > spinSeconds) {
      whileWaiting(seconds);
      nanosleep(&nap, nullptr);
    }
}

template <auto &start, typename Bytes>
void transferBytes(std::uint32_t rank, Bytes *bytes, std::size_t size) {
  for (std::size_t done = 0; done < size; done += largestMessage) {
    MPI_Request request{};
    start(const_cast<char *>(static_cast<const char *>(bytes)) + done,
          std::min(size - done, largestMessage), MPI_BYTE, rank, 0, privateWorld, &request);
    await(request, [](double) {});
  }
}

} // namespace

TickwoodTransport openTransport(WhileWaiting whileWaiting) {
  int rank = 0;
  int size = 1;
  if (hasWorld()) {
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
  }
  const TickwoodTransport transport{.rank = static_cast<std::uint32_t>(rank),
                                    .size = static_cast<std::uint32_t>(size),
                                    .send = transferBytes<startSend, const void>,
                                    .receive = transferBytes<startReceive, void>};
  if (size == 1)
    return transport;
  startSend = UNWRAPPED(PMPI_Isend);
  startReceive = UNWRAPPED(PMPI_Irecv);
  testRequest = UNWRAPPED(PMPI_Test);
  MPI_Request request{};
  UNWRAPPED(PMPI_Comm_idup)(MPI_COMM_WORLD, &privateWorld, &request);
  await(request, [&](double seconds) {
    if (whileWaiting != nullptr)
      whileWaiting(transport, seconds);
  });
  return transport;
}

void closeTransport(const TickwoodTransport &transport) {
  if (transport.size > 1)
    UNWRAPPED(PMPI_Comm_free)(&privateWorld);
}

} // namespace tickwood::mpi
