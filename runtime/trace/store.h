#pragma once

#include "runtime/state/profile_store.h"

namespace tickwood::runtime::tracing {

/// Finds a trace its directory, and this process its file there. Nothing is created before it is
/// needed, since by then most ranks know their job's directory. No file is kept open, which the
/// program could close.
class Store {
public:
  /// `profile` is where this process's profile would go.
  Store(ProfileStore::Draft profile, std::string host, std::uint32_t rank);

  /// Creates the directory at the first call.
  const std::string &directory();
  /// Creates the directory that suits the job's profile, and moves there.
  void foundJob(const ProfileStore::Draft &profile);
  /// Moves to the job's directory, if this rank can reach it.
  void joinJob(const std::string &jobDirectory, std::uint32_t newRank);

  /// Returns an error number, or 0.
  int append(std::string_view head, std::string_view body);
  [[nodiscard]] std::string file() const;
  [[nodiscard]] std::uint64_t size() const { return fileSize; }

  /// For the child of a fork.
  void forgetFile();
  void remove();

private:
  [[nodiscard]] std::string claim(const ProfileStore::Draft &profile) const;
  [[nodiscard]] bool clearEarlierRun(const std::string &path) const;

  ProfileStore::Draft ownProfile;
  std::string host;
  std::uint32_t rank;
  std::uint32_t pid;
  std::uint64_t startTime;
  std::string claimed;
  std::uint64_t fileSize = 0;
};

} // namespace tickwood::runtime::tracing
