#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// Samples say where within a function its self time went.

namespace tickwood {

inline constexpr std::string_view kernelLibrary = "kernel";
inline constexpr std::string_view ownLibrary = "Tickwood";

// What the kernel does outside system calls.
inline constexpr std::string_view pageFaultsName = "page faults";
inline constexpr std::string_view interruptsName = "interrupts";

/// An executable or library that samples fell in.
struct Binary {
  std::uint64_t id = 0;
  std::string path;
  std::string buildId;       ///< Raw bytes; empty if it has none.
  std::int64_t loadedAt = 0; ///< Seconds since 1970. A file that is newer is another build.

  bool operator==(const Binary &) const = default;
};

struct CodeAddress {
  std::uint64_t binary = 0; ///< Its id; 0 for no address.
  std::uint64_t offset = 0; ///< As the file's own symbols count it.

  auto operator<=>(const CodeAddress &) const = default;
};

/// A place in the code. All but `id` may be empty.
struct Spot {
  std::uint64_t id = 0; ///< A hash of the rest, so it is the same in every process.

  /// For time outside, this is the line of the call.
  std::string file;
  std::uint32_t line = 0;
  std::uint64_t fileHash = 0; ///< stableHash of the file as it was compiled; 0 if unknown.

  // The innermost loop statement around it.
  std::string loopFile;
  std::uint32_t loopLine = 0;
  std::uint32_t vectorWidth = 0; ///< 1 if the loop is not vectorised.
  std::string whyScalar;

  // Set if the time was spent in code without hooks.
  std::string outside;
  std::string library;

  // Set instead of all the above until the sample has been resolved.
  CodeAddress address;
  CodeAddress caller; ///< In the innermost body with hooks: `address`, or a call that led there.
  bool isInKernel = false;
  bool hadFewFaults = false; ///< Too few to explain the time in the kernel.

  [[nodiscard]] bool isResolved() const { return address.binary == 0; }
  /// Sets `id`, and returns it.
  std::uint64_t identify();

  bool operator==(const Spot &) const = default;
};

/// The part of a path's self time that was found at one spot.
struct SpotTime {
  std::uint64_t spot = 0;
  double seconds = 0;
  double variance = 0;

  bool operator==(const SpotTime &) const = default;
};

/// Both are in order of `spot`.
void addSpotTimes(std::vector<SpotTime> &into, const std::vector<SpotTime> &more);

/// In order of spot, each once.
std::vector<SpotTime> summedBySpot(std::vector<SpotTime> times);

/// By id. Merging two is joining them.
template <typename Entry> using ById = std::map<std::uint64_t, Entry>;

} // namespace tickwood
