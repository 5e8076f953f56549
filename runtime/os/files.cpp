#include "runtime/os/files.h"

#include <algorithm>

#include <fcntl.h>

namespace tickwood::runtime {

std::optional<struct stat> statusOf(const std::string &path) {
  struct stat status{};
  if (systemCall(SYS_newfstatat, AT_FDCWD, path.c_str(), &status, 0) != 0)
    return std::nullopt;
  return status;
}

int moveFile(const std::string &from, const std::string &to) {
  return -systemCall(SYS_renameat, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str());
}

void removeFile(const std::string &path) { systemCall(SYS_unlinkat, AT_FDCWD, path.c_str(), 0); }

std::uint64_t writeTimeOf(const struct stat &status) {
  return (status.st_mtim.tv_sec * 1'000'000'000ULL) + status.st_mtim.tv_nsec;
}

File::File(const std::string &path, int flags)
    : descriptor(check(systemCall(SYS_openat, AT_FDCWD, path.c_str(), flags | O_CLOEXEC, 0666))) {}

long File::check(long result) {
  if (result < 0 && error == 0)
    error = -result;
  return result;
}

std::string File::read(std::size_t mostBytes) {
  std::string bytes(mostBytes, '\0');
  bytes.resize(std::max(0L, check(systemCall(SYS_read, descriptor, bytes.data(), bytes.size()))));
  return bytes;
}

void File::write(std::string_view bytes) {
  if (error == 0)
    error = writeAll(descriptor, bytes);
}

void File::lock() const {
  // Apart from NFS, file systems that have no locks append atomically by themselves.
  const flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  systemCall(SYS_fcntl, descriptor, F_SETLKW, &whole);
}

void File::append(std::string_view bytes) {
  const long oldSize = check(systemCall(SYS_lseek, descriptor, 0L, SEEK_END));
  write(bytes);
  if (error != 0 && oldSize >= 0)
    systemCall(SYS_ftruncate, descriptor, oldSize);
}

int File::close() {
  if (descriptor >= 0)
    check(systemCall(SYS_close, descriptor));
  descriptor = -1;
  return error;
}

int writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const long written = systemCall(SYS_write, descriptor, bytes.data(), bytes.size());
    if (written < 0)
      return -written;
    bytes.remove_prefix(written);
  }
  return 0;
}

} // namespace tickwood::runtime
