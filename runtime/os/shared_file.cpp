#include "runtime/os/shared_file.h"

#include "runtime/os/clock.h"
#include "runtime/os/files.h"

#include <algorithm>
#include <optional>

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/vfs.h>

namespace tickwood::runtime {
namespace {

std::string lockFileFor(const std::string &path) { return path + ".lock"; }

bool isOnNfs(const std::string &path) {
  struct statfs system{};
  return systemCall(SYS_statfs, path.c_str(), &system) == 0 && system.f_type == NFS_SUPER_MAGIC;
}

} // namespace

LockFile::LockFile(const std::string &guardedPath, double seconds)
    : path(lockFileFor(guardedPath)) {
  constexpr std::uint64_t longestNap = 500'000'000;
  const std::uint64_t start = clock::nanoseconds(CLOCK_MONOTONIC);
  for (std::uint64_t nap = 1'000'000;; nap = std::min(2 * nap, longestNap)) {
    error = File(path, O_WRONLY | O_CREAT | O_EXCL).close();
    const std::uint64_t now = clock::nanoseconds(CLOCK_MONOTONIC);
    if (error != EEXIST || static_cast<double>(now - start) * 1e-9 > seconds)
      return;
    // Ranks end together, and must not try again together.
    const timespec uneven{.tv_nsec = static_cast<long>(now * now % nap)};
    systemCall(SYS_nanosleep, &uneven, nullptr);
  }
}

LockFile::~LockFile() {
  if (isHeld())
    removeFile(path);
}

void LockFile::removeLeftover(const std::string &guardedPath) {
  removeFile(lockFileFor(guardedPath));
}

bool appendToSharedFile(const std::string &path, std::string_view bytes, unsigned writers) {
  // NFS shows a host the others' writes as it opens the file, and sends its own as it closes it.
  std::optional<LockFile> lock;
  if (isOnNfs(path) && !lock.emplace(path, 10 + (writers / 10.0)).isHeld())
    return false;
  File file(path, O_WRONLY | O_APPEND);
  if (!lock)
    file.lock();
  file.append(bytes);
  return file.close() == 0;
}

} // namespace tickwood::runtime
