#include "runtime/trace/store.h"

#include "common/format/profile_file.h"
#include "common/format/trace_format.h"
#include "runtime/os/clock.h"
#include "runtime/os/files.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include <dirent.h>
#include <fcntl.h>

namespace tickwood::runtime::tracing {
namespace {

int makeDirectory(const std::string &path) {
  return -systemCall(SYS_mkdirat, AT_FDCWD, path.c_str(), 0777);
}

/// Does nothing unless it is empty.
void removeDirectory(const std::string &path) {
  systemCall(SYS_unlinkat, AT_FDCWD, path.c_str(), AT_REMOVEDIR);
}

std::vector<std::string> processFilesIn(const std::string &path) {
  std::vector<std::string> names;
  const long directory = systemCall(SYS_openat, AT_FDCWD, path.c_str(), O_DIRECTORY | O_CLOEXEC);
  std::vector<dirent64> space(64);
  char *bytes = reinterpret_cast<char *>(space.data());
  for (long size = 0;
       (size = systemCall(SYS_getdents64, directory, bytes, space.size() * sizeof space[0])) > 0;)
    for (long at = 0; at < size; at += reinterpret_cast<dirent64 *>(bytes + at)->d_reclen)
      if (const std::string_view name = reinterpret_cast<dirent64 *>(bytes + at)->d_name;
          name.starts_with("rank") && name.ends_with(trace::processExtension))
        names.emplace_back(name);
  systemCall(SYS_close, directory);
  return names;
}

bool belongsToLiveProcess(std::string_view file, const std::string &host) {
  const std::size_t at = file.rfind("." + host + ".");
  int pid = 0;
  if (at != std::string_view::npos)
    std::from_chars(file.begin() + at + host.size() + 2, file.end(), pid);
  return pid > 0 && systemCall(SYS_kill, pid, 0) == 0;
}

} // namespace

Store::Store(ProfileStore::Draft profile, std::string host, std::uint32_t rank)
    : ownProfile(std::move(profile)), host(std::move(host)), rank(rank), pid(processId()),
      startTime(clock::nanosecondsSince1970()) {}

const std::string &Store::directory() {
  if (claimed.empty())
    claimed = claim(ownProfile);
  return claimed;
}

std::string Store::file() const {
  return fmt::format("{}/rank{}.{}.{}{}", claimed, rank, host, pid, trace::processExtension);
}

/// Like a profile, a trace replaces an earlier run's only under a name that the user chose.
std::string Store::claim(const ProfileStore::Draft &profile) const {
  std::string_view stem = profile.path;
  if (stem.ends_with(profileExtension))
    stem.remove_suffix(profileExtension.size());
  std::string path = fmt::format("{}{}", stem, trace::directoryExtension);
  if (makeDirectory(path) != EEXIST || (profile.isNamedByUser && clearEarlierRun(path)))
    return path;
  unsigned number = 1;
  do
    path = fmt::format("{}.{}{}", stem, ++number, trace::directoryExtension);
  while (makeDirectory(path) == EEXIST);
  return path;
}

/// Spares the trace of a program that has started this one, or that this one has started.
bool Store::clearEarlierRun(const std::string &path) const {
  const std::optional<struct stat> status = statusOf(path);
  const std::vector<std::string> files = processFilesIn(path);
  const auto isLive = [&](const std::string &file) { return belongsToLiveProcess(file, host); };
  if (!status || !S_ISDIR(status->st_mode) || writeTimeOf(*status) > startTime ||
      std::ranges::any_of(files, isLive))
    return false;
  for (const std::string &file : files)
    removeFile(fmt::format("{}/{}", path, file));
  return true;
}

void Store::foundJob(const ProfileStore::Draft &profile) {
  if (claimed.empty() || profile.path != ownProfile.path)
    joinJob(claim(profile), 0);
  ownProfile = profile;
}

void Store::joinJob(const std::string &jobDirectory, std::uint32_t newRank) {
  if (access(jobDirectory.c_str(), W_OK) != 0 && makeDirectory(jobDirectory) != 0)
    return;
  const std::string oldFile = file();
  const std::string oldDirectory = std::exchange(claimed, jobDirectory);
  const std::uint32_t oldRank = std::exchange(rank, newRank);
  if (fileSize != 0 && moveFile(oldFile, file()) != 0) {
    claimed = oldDirectory;
    rank = oldRank;
  } else if (oldDirectory != claimed) {
    removeDirectory(oldDirectory);
  }
}

int Store::append(std::string_view head, std::string_view body) {
  directory();
  File output(file(), O_WRONLY | O_APPEND | (fileSize == 0 ? O_CREAT : 0));
  output.write(head);
  output.write(body);
  const int error = output.close();
  if (error == 0)
    fileSize += head.size() + body.size();
  return error;
}

void Store::forgetFile() {
  pid = processId();
  fileSize = 0;
}

void Store::remove() {
  removeFile(file());
  removeDirectory(claimed);
}

} // namespace tickwood::runtime::tracing
