#include "runtime/os/place_in_job.h"

#include <charconv>
#include <cstdlib>

namespace tickwood::runtime {
namespace {

std::string_view firstSet(std::initializer_list<const char *> variables) {
  for (const char *variable : variables)
    if (const char *value = std::getenv(variable))
      return value;
  return {};
}

void readNumber(std::string_view text, std::uint32_t &number) {
  std::from_chars(text.begin(), text.end(), number);
}

} // namespace

PlaceInJob PlaceInJob::fromLauncher() {
  PlaceInJob place;
  readNumber(firstSet({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID"}), place.rank);
  readNumber(firstSet({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}), place.size);
  return place.rank < place.size ? place : PlaceInJob();
}

std::string batchJob() {
  return std::string(firstSet({"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID"}));
}

} // namespace tickwood::runtime
