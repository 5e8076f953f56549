// What the MPI library calls; see runtime/state/job_link.h.

#include "runtime/lifetime/endings.h"
#include "runtime/lifetime/signals.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"

namespace tickwood::runtime {

extern "C" {

bool tickwood_job_started(std::uint32_t rank, std::uint32_t size) {
  inProcess([=](Process &state) {
    const std::lock_guard lock(state.outputMutex);
    state.place.sawMpi = true;
    precedeFaultHandlers();
    if (size != 0)
      state.place = {.rank = rank, .size = size, .sawMpi = true};
  });
  return options().mergesRanks;
}

void tickwood_job_finished(const TickwoodTransport *transport) { finishJob(*transport); }

void tickwood_job_warning(const char *message) {
  inProcess([=](const Process &state) {
    if (state.place.rank == 0)
      tell(std::string("warning: ") + message);
  });
}

} // extern "C"
} // namespace tickwood::runtime
