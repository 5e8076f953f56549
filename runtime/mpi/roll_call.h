#pragma once

#include "runtime/mpi/launcher.h"

#include <cstdint>

namespace tickwood::mpi {

/// Finds out, just after MPI_Init, whether every rank of a job of several programs has Tickwood.
///
/// It asks through MPI's name service. A rank without Tickwood could mistake any message or
/// collective for one of the program's, and a collective that it never joins blocks later ones.
/// Any other job is taken to be complete, since many launchers' name services are faulty.
class RollCall {
public:
  /// Takes some seconds if a rank is absent. All ranks come to one verdict, however late some are.
  RollCall(int rank, int size);
  RollCall(const RollCall &) = delete;
  RollCall &operator=(const RollCall &) = delete;
  /// If all are present, they must have met in a collective call by now.
  ~RollCall();

  /// Also true where nobody was asked.
  [[nodiscard]] bool areAllPresent() const { return allPresent; }

  /// Whether it falls to this rank to tell the user that some are absent.
  [[nodiscard]] bool shouldWarn() const { return warns; }

private:
  /// What each rank publishes, in this order: that it is here, whether all of its subtree is, and
  /// whether all of the job is.
  enum Topic : std::uint8_t { Presence, Vote, Verdict };

  bool ask(auto function, Topic topic, int about, auto value) const;
  bool publish(Topic topic, bool isYes) const;
  /// False also if there is no answer by the deadline.
  [[nodiscard]] bool awaitYes(Topic topic, int from, double deadline) const;

  int rank;
  JobName job{};
  bool hasAsked = false;
  bool allPresent = true;
  bool warns = false;
};

} // namespace tickwood::mpi
