#include "runtime/mpi/job.h"

#include "runtime/mpi/roll_call.h"
#include "runtime/state/job_link.h"
#include "runtime/trace/link.h"

#include <mpi.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <utility>

#include <pthread.h>

namespace tickwood::mpi {
namespace {

#ifdef OPEN_MPI
constexpr bool builtForOpenMpi = true;
#else
constexpr bool builtForOpenMpi = false;
#endif

constexpr std::size_t largestMessage = 1 << 30;

// A call can pass through Tickwood twice, with another tool in between.
bool hasSeenInit = false;
bool hasSeenAbort = false;
bool hasStarted = false;
MPI_Comm privateWorld;

/// Sleeps between tests, since spinning would slow the ranks that share a core with this one.
void await(MPI_Request &request) {
  constexpr double spinSeconds = 20e-6;
  constexpr timespec nap{.tv_nsec = 50'000};
  const double start = PMPI_Wtime();
  int isDone = 0;
  while (PMPI_Test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0)
    if (PMPI_Wtime() - start > spinSeconds)
      nanosleep(&nap, nullptr);
}

template <auto start, typename Bytes>
void transfer(std::uint32_t rank, Bytes *bytes, std::size_t size) {
  for (std::size_t done = 0; done < size; done += largestMessage) {
    MPI_Request request{};
    start(const_cast<char *>(static_cast<const char *>(bytes)) + done,
          std::min(size - done, largestMessage), MPI_BYTE, rank, 0, privateWorld, &request);
    await(request);
  }
}

constinit TickwoodTransport transport{.send = transfer<PMPI_Isend, const void>,
                                      .receive = transfer<PMPI_Irecv, void>};

} // namespace

bool isExpectedMpi() {
  // Larger than any MPI's MPI_MAX_LIBRARY_VERSION_STRING.
  static char version[16384];
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] {
    int length = 0;
    PMPI_Get_library_version(version, &length);
  });
  return (std::strstr(version, "Open MPI") != nullptr) == builtForOpenMpi;
}

void startJob() {
  if (std::exchange(hasSeenInit, true))
    return;
  if (!isExpectedMpi()) {
    tickwood_job_started(0, 0);
    tickwood_job_warning(builtForOpenMpi
                             ? "this Tickwood was built for Open MPI, but the program uses another "
                               "MPI; build Tickwood with the program's MPI to merge its ranks"
                             : "this Tickwood was built for MPICH, but the program uses Open MPI; "
                               "build Tickwood with the program's MPI to merge its ranks");
    return;
  }
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  tickwood_job_started(rank, size);
  const RollCall rollCall(rank, size);
  if (rollCall.shouldWarn())
    std::fputs(
        "tickwood: warning: some ranks of this job were not linked with Tickwood, so each of "
        "the others will write its own profile\n",
        stderr);
  if (!rollCall.areAllPresent())
    return;
  MPI_Request request{};
  PMPI_Comm_idup(MPI_COMM_WORLD, &privateWorld, &request);
  await(request);
  hasStarted = true;
  transport.rank = rank;
  transport.size = size;
  tickwood_trace_join(&transport);
}

void finishJob() {
  if (!std::exchange(hasStarted, false))
    return;
  tickwood_job_finished(&transport);
  PMPI_Comm_free(&privateWorld);
}

void abortJob() {
  if (!std::exchange(hasSeenAbort, true))
    tickwood_process_ending("MPI_Abort");
}

} // namespace tickwood::mpi
