#include "runtime/mpi/job.h"

#include "runtime/mpi/roll_call.h"
#include "runtime/mpi/transport.h"
#include "runtime/sources/rank_waits.h"
#include "runtime/trace/link.h"

#include <mpi.h>

#include <cstdio>
#include <cstring>
#include <utility>

#include <pthread.h>

namespace tickwood::mpi {
namespace {

#ifdef OPEN_MPI
constexpr bool builtForOpenMpi = true;
#else
constexpr bool builtForOpenMpi = false;
#endif

// A call can pass through Tickwood twice, with another tool in between.
bool hasSeenInit = false;
bool hasSeenAbort = false;
bool hasStarted = false;
bool hasExplainedWait = false;
TickwoodTransport jobTransport;

/// Any rank may be one that lacks Tickwood, so a few speak first, and the rest much later.
void explainLongWait(const TickwoodTransport &transport, double seconds) {
  const bool speaksFirst = transport.rank % ((transport.size + 3) / 4) == 0;
  const double patience = (10 + (transport.size / 100.0)) * (speaksFirst ? 1 : 6);
  if (seconds > patience && !std::exchange(hasExplainedWait, true))
    std::fprintf(stderr,
                 "tickwood: rank %u has waited %.0f s in MPI_Init for Tickwood on the other ranks, "
                 "and waits on; if some were not linked with Tickwood, run the job with "
                 "TICKWOOD_MERGE=0\n",
                 transport.rank, seconds);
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
  int rank = 0;
  int size = 0;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  const bool mergesRanks = tickwood_job_started(rank, size);
  if (size > 1 && !mergesRanks)
    return;
  const RollCall rollCall(rank, size);
  if (rollCall.shouldWarn())
    std::fputs(
        "tickwood: warning: some ranks of this job were not linked with Tickwood, so each of "
        "the others will write its own profile\n",
        stderr);
  if (!rollCall.areAllPresent())
    return;
  jobTransport = openTransport(explainLongWait);
  hasStarted = true;
  tickwood_trace_join(&jobTransport);
  runtime::tickwood_waits_start(&jobTransport);
}

void finishJob() {
  if (!std::exchange(hasStarted, false))
    return;
  runtime::tickwood_waits_settle(&jobTransport);
  tickwood_job_finished(&jobTransport);
  closeTransport(jobTransport);
}

void abortJob() {
  if (!std::exchange(hasSeenAbort, true))
    tickwood_process_ending("MPI_Abort");
}

} // namespace tickwood::mpi
