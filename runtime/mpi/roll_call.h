#pragma once

namespace tickwood::mpi {

/// Finds out, just after MPI_Init, whether every rank has Tickwood in it.
///
/// It asks through MPI's name service. A rank without Tickwood could mistake any message or
/// collective for one of the program's, and a collective that it never joins blocks later ones.
class RollCall {
public:
  /// Takes some seconds if a rank is absent.
  RollCall(int rank, int size);
  RollCall(const RollCall &) = delete;
  RollCall &operator=(const RollCall &) = delete;
  /// If all are present, they must have met in a collective call by now.
  ~RollCall();

  /// Also true where there is no name service to ask.
  [[nodiscard]] bool areAllPresent() const { return allPresent; }

  /// Whether it falls to this rank to tell the user that some are absent.
  [[nodiscard]] bool shouldWarn() const { return warns; }

private:
  int rank;
  bool allPresent = true;
  bool warns = false;
  bool hasAnswered = false;
};

} // namespace tickwood::mpi
