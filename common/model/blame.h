#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <vector>

// Whose work keeps others idle. The members of a group, ranks or threads, each note what they are
// doing at the same instants. A census adds those notes up. Whoever works at an instant is then
// charged with those who wait at it, and passes that on to the call paths that took longer than
// they did for anyone who waits:
//
//   member 0   solve  output  ...waits...     Member 1 is in `output` while member 0 waits,
//   member 1   solve ........... output       but `solve` is what made it late.

namespace tickwood::blame {

/// A hash of the functions on a call path, so the same for all members.
using PathKey = std::uint64_t;
using Member = std::uint32_t;
inline constexpr Member nobody = std::numeric_limits<Member>::max();

/// Self seconds.
using Work = std::map<PathKey, double>;

/// The work between two synchronisations.
struct Stretch {
  Work work; ///< Never empty.
  /// It spans many, which came too fast to be told apart.
  bool isBlend = false;
};

enum class State : std::uint8_t { Absent, Working, Waiting };

struct Moment {
  State state = State::Absent;
  /// The stretch that it is in, or that came before the wait.
  std::uint32_t stretch = 0;
  Member awaited = nobody; ///< If the wait names one.
};

struct History {
  Member member = 0;
  std::vector<Moment> moments; ///< As many for each member.
  std::vector<Stretch> stretches;
  Work whole;
};

/// Its size follows the instants and the paths, and not the number of members.
struct Census {
  struct Waiter {
    Member member = 0;
    Member awaited = nobody;
  };

  struct PathTime {
    PathKey path = 0;
    double seconds = 0;
    std::uint32_t members = 1;
  };

  struct Instant {
    std::uint32_t working = 0;
    std::uint32_t waiting = 0;
    std::uint32_t afterBlends = 0; ///< Of those who wait.
    /// All who wait, or none if they are many.
    std::vector<Waiter> waiters;
    /// The most that any of them spent before the wait, in order of path.
    std::vector<PathTime> longest;
  };

  std::vector<Instant> instants;
  /// Summed over the members that ran each path, in order of path.
  std::vector<PathTime> whole;

  static Census of(const History &history);
  void add(const Census &other);
};

/// The seconds that others waited for each of the member's paths. Instants are `step` seconds
/// apart.
Work causedWaits(const History &history, const Census &census, double step);

} // namespace tickwood::blame
