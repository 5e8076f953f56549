#include "runtime/mpi/roll_call.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <limits>

#include <unistd.h>

// A two-phase commit over a binomial tree. Votes go up, and rank 0's comes down as the verdict.
// A rank may give up only until it has voted yes, and votes yes only to a parent that is present.

namespace tickwood::mpi {
namespace {

constexpr const char *yes = "yes";
constexpr const char *no = "no";

/// While it lives, a name that is not found does not end the job.
class ReturningErrors {
public:
  explicit ReturningErrors(MPI_Comm communicator) : communicator(communicator) {
    PMPI_Comm_get_errhandler(communicator, &original);
    PMPI_Comm_set_errhandler(communicator, MPI_ERRORS_RETURN);
  }
  ReturningErrors(const ReturningErrors &) = delete;
  ReturningErrors &operator=(const ReturningErrors &) = delete;
  ~ReturningErrors() {
    PMPI_Comm_set_errhandler(communicator, original);
    PMPI_Errhandler_free(&original);
  }

private:
  MPI_Comm communicator;
  MPI_Errhandler original{};
};

} // namespace

/// Calls one of the name service's functions. Its errors go to MPI_COMM_SELF from MPI 4 on.
bool RollCall::ask(auto function, Topic topic, int about, auto value) const {
  const ReturningErrors onWorld(MPI_COMM_WORLD);
  const ReturningErrors onSelf(MPI_COMM_SELF);
  std::array<char, sizeof(JobName) + 32> name{};
  std::snprintf(name.data(), name.size(), "tickwood-%d-%d-%s", topic, about, job.data());
  return function(name.data(), MPI_INFO_NULL, value) == MPI_SUCCESS;
}

bool RollCall::publish(Topic topic, bool isYes) const {
  return ask(PMPI_Publish_name, topic, rank, isYes ? yes : no);
}

bool RollCall::awaitYes(Topic topic, int from, double deadline) const {
  constexpr useconds_t longestNap = 200'000;
  for (useconds_t nap = 250;; nap = std::min(2 * nap, longestNap)) {
    // Some services claim to find an absent name, so only our own words count.
    std::array<char, MPI_MAX_PORT_NAME> answer{};
    if (ask(PMPI_Lookup_name, topic, from, answer.data()))
      for (const char *word : {yes, no})
        if (std::strcmp(answer.data(), word) == 0)
          return word == yes;
    if (PMPI_Wtime() >= deadline)
      return false;
    usleep(nap);
  }
}

RollCall::RollCall(int rank, int size) : rank(rank) {
  const std::optional<JobName> name = nameIfSeveralPrograms(size);
  if (!name)
    return;
  job = *name;
  // The first name shows whether there is a service at all.
  hasAsked = publish(Presence, true);
  if (!hasAsked)
    return;
  // Ranks leave MPI_Init together, but one server may have to answer them all.
  const double deadline = PMPI_Wtime() + 3 + (size / 100.0);
  const int parent = rank & (rank - 1);
  allPresent = awaitYes(Presence, parent, deadline);
  for (int step = 1; allPresent && (rank & step) == 0 && step < size - rank; step *= 2)
    allPresent = awaitYes(Vote, rank + step, deadline);
  publish(Vote, allPresent);
  if (allPresent && rank != 0)
    allPresent = awaitYes(Verdict, parent, std::numeric_limits<double>::infinity());
  publish(Verdict, allPresent);
  warns =
      !allPresent && (rank == 0 || (!awaitYes(Presence, 0, 0) && !awaitYes(Presence, rank - 1, 0)));
}

RollCall::~RollCall() {
  if (hasAsked && allPresent)
    for (const Topic topic : {Presence, Vote, Verdict})
      ask(PMPI_Unpublish_name, topic, rank, yes);
}

} // namespace tickwood::mpi
