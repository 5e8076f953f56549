#pragma once

#include "common/abi/options.h"
#include "runtime/os/place_in_job.h"

#include <optional>

namespace tickwood::runtime {

/// Whose profile a file holds. A process that is one of several adds its rank and id to the name.
enum class Owner : std::uint8_t { Run, Process };

/// Names profile files and replaces them atomically. Where it cannot write, it says so and tries
/// the next place: TICKWOOD_OUTPUT, the working directory at the start, the temporary directory,
/// and last the working directory of the moment, which may be all that is left after a chroot.
class ProfileStore {
public:
  /// A file that is written but does not have its name yet.
  struct Draft {
    std::string temporary;
    std::string path;
    bool isNamedByUser = false;
  };

  void choosePlaces(const Options &options, const std::string &host, const PlaceInJob &place,
                    std::vector<std::string> &warnings);

  /// Where a profile would go, or would if it went to no device or pipe. Nothing is written.
  [[nodiscard]] Draft placeOnDisk(Owner owner, const PlaceInJob &place) const;

  std::optional<Draft> draft(std::string_view bytes, Owner owner, const PlaceInJob &place);
  /// Also removes this process's earlier file, which the new one supersedes. Returns the path.
  std::string publish(const Draft &draft);
  static void discard(const Draft &draft);

  /// Drafts and publishes. Returns the path; empty if no place could be written.
  std::string save(std::string_view bytes, Owner owner, const PlaceInJob &place);

  /// Writes to a path that the program chose, and warns if it cannot.
  void saveAs(const std::string &path, std::string_view bytes) const;

  void removeOwnFile();
  void forgetFiles() { ownFile.clear(); }
  /// After a chroot, which leaves only the working directory.
  void forgetPlaces();
  /// For the child of a fork.
  void becomeChild();

  /// The output is a device or a pipe, which can take a profile only once.
  [[nodiscard]] bool isStream() const { return outputIsStream; }

private:
  struct Place {
    std::string directory; ///< Empty if the pattern is absolute.
    std::string pattern;
    bool isNamedByUser = false;
  };

  [[nodiscard]] std::string pathIn(const Place &where, Owner owner, const PlaceInJob &place) const;
  [[nodiscard]] std::string temporaryFor(const std::string &path) const;
  /// Returns an error number, or 0.
  [[nodiscard]] int checkWritable(const std::string &path) const;
  void addUsersPlace(const std::string &output, std::vector<std::string> &warnings);

  std::vector<Place> places;
  bool outputIsStream = false;
  std::string program;
  std::string hostName;
  std::string job;
  std::uint32_t ownPid = 0;
  std::uint64_t startTime = 0;
  std::string ownFile;
};

} // namespace tickwood::runtime
