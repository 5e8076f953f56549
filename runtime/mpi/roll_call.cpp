#include "runtime/mpi/roll_call.h"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstring>

#include <unistd.h>

// Each rank answers for its subtree of a binomial tree, so rank 0's answer is the verdict.

namespace tickwood::mpi {
namespace {

constexpr const char *complete = "complete";
constexpr const char *incomplete = "incomplete";

enum class Answer : std::uint8_t { None, Complete, Incomplete };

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

/// Calls one of the name service's functions. Its errors go to MPI_COMM_SELF from MPI 4 on.
bool ask(auto function, const char *topic, int rank, auto value) {
  const ReturningErrors onWorld(MPI_COMM_WORLD);
  const ReturningErrors onSelf(MPI_COMM_SELF);
  std::array<char, 48> name{};
  std::snprintf(name.data(), name.size(), "tickwood-%s-%d", topic, rank);
  return function(name.data(), MPI_INFO_NULL, value) == MPI_SUCCESS;
}

Answer awaitAnswer(int rank, double deadline) {
  constexpr useconds_t longestNap = 200'000;
  std::array<char, MPI_MAX_PORT_NAME> answer{};
  for (useconds_t nap = 250; !ask(PMPI_Lookup_name, "subtree", rank, answer.data());
       nap = std::min(2 * nap, longestNap)) {
    if (PMPI_Wtime() >= deadline)
      return Answer::None;
    usleep(nap);
  }
  return std::strcmp(answer.data(), complete) == 0 ? Answer::Complete : Answer::Incomplete;
}

bool wasSpawned() {
  MPI_Comm parent = MPI_COMM_NULL;
  PMPI_Comm_get_parent(&parent);
  return parent != MPI_COMM_NULL;
}

} // namespace

RollCall::RollCall(int rank, int size) : rank(rank) {
  // Spawned jobs would share their names. The first name shows whether there is a service at all.
  if (size == 1 || wasSpawned() || !ask(PMPI_Publish_name, "rank", rank, complete))
    return;
  // Ranks leave MPI_Init together, but one server may have to answer them all.
  const double patience = 3 + (size / 100.0);
  const double start = PMPI_Wtime();
  bool isComplete = true;
  for (int step = 1; isComplete && (rank & step) == 0 && step < size - rank; step *= 2)
    isComplete = awaitAnswer(rank + step, start + patience) == Answer::Complete;
  hasAnswered = ask(PMPI_Publish_name, "subtree", rank, isComplete ? complete : incomplete);

  // Longer than rank 0 can take, so that all come to the same verdict.
  const Answer verdict = awaitAnswer(0, start + (2 * patience));
  allPresent = verdict == Answer::Complete;
  if (!allPresent)
    warns = rank == 0 || (verdict == Answer::None && awaitAnswer(rank - 1, 0) == Answer::None);
}

RollCall::~RollCall() {
  if (!hasAnswered || !allPresent)
    return;
  for (const char *topic : {"rank", "subtree"})
    ask(PMPI_Unpublish_name, topic, rank, complete);
}

} // namespace tickwood::mpi
