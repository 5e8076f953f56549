#include "runtime/mpi/job.h"

#include "runtime/job_link.h"

#include <mpi.h>

#include <algorithm>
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

/// Ranks leave MPI_Init together, so one that takes longer than this has no Tickwood in it.
constexpr double patienceSeconds = 10;
constexpr std::size_t largestMessage = 1 << 30;

// A call can pass through Tickwood twice, with another tool in between.
bool hasSeenInit = false;
bool hasSeenAbort = false;
bool hasStarted = false;
MPI_Comm privateWorld;
MPI_Request privateWorldRequest;

/// Sleeps between tests, since spinning would slow the ranks that share a core with this one.
bool await(MPI_Request &request, double seconds = 1e30) {
  constexpr double spinSeconds = 20e-6;
  constexpr timespec nap{.tv_nsec = 50'000};
  const double start = PMPI_Wtime();
  int isDone = 0;
  while (PMPI_Test(&request, &isDone, MPI_STATUS_IGNORE) == MPI_SUCCESS && isDone == 0) {
    const double waited = PMPI_Wtime() - start;
    if (waited >= seconds)
      break;
    if (waited > spinSeconds)
      nanosleep(&nap, nullptr);
  }
  return isDone != 0;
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
  hasStarted = true;
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  tickwood_job_started(rank, size);
  PMPI_Comm_idup(MPI_COMM_WORLD, &privateWorld, &privateWorldRequest);
  await(privateWorldRequest, patienceSeconds);
}

void finishJob() {
  if (!std::exchange(hasStarted, false))
    return;
  if (!await(privateWorldRequest, 0)) {
    tickwood_job_warning("some ranks of this job were not linked with Tickwood, so the others "
                         "cannot merge their profiles");
    return;
  }
  const TickwoodTransport transport{.send = transfer<PMPI_Isend, const void>,
                                    .receive = transfer<PMPI_Irecv, void>};
  tickwood_job_finished(&transport);
  PMPI_Comm_free(&privateWorld);
}

void abortJob() {
  if (!std::exchange(hasSeenAbort, true))
    tickwood_process_ending("MPI_Abort");
}

} // namespace tickwood::mpi
