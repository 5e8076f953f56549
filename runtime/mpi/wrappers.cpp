// Without mpi.h: arguments pass through as whole registers, so they survive another MPI's handles.

#include "runtime/job_link.h"
#include "runtime/mpi/job.h"

namespace {

using Word = std::uintptr_t;

int started(int status) {
  if (status == 0)
    tickwood::mpi::startJob();
  return status;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

int PMPI_Init(Word, Word);
int PMPI_Init_thread(Word, Word, Word, Word);
int PMPI_Finalize();
int PMPI_Abort(Word, Word);

int MPI_Init(Word argc, Word argv) { return started(PMPI_Init(argc, argv)); }

int MPI_Init_thread(Word argc, Word argv, Word required, Word provided) {
  return started(PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize() {
  tickwood::mpi::finishJob();
  return PMPI_Finalize();
}

int MPI_Abort(Word communicator, Word code) {
  tickwood_process_ending("MPI_Abort");
  return PMPI_Abort(communicator, code);
}

} // extern "C"
#pragma GCC visibility pop
