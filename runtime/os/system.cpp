#include "runtime/os/system.h"

#include <algorithm>
#include <climits>
#include <ctime>

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>

namespace tickwood::runtime {

void *mapPages(std::size_t size, bool isSharedWithChildren) {
  const long address = systemCall(
      SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
      (isSharedWithChildren ? MAP_SHARED : MAP_PRIVATE) | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0L);
  if (address < 0) {
    writeAll(STDERR_FILENO, "tickwood: out of memory; lower TICKWOOD_MAX_PATHS\n");
    _exit(ENOMEM);
  }
  return reinterpret_cast<void *>(address);
}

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

void waitWhileEqual(const std::atomic<std::uint32_t> &word, std::uint32_t expected,
                    double seconds) {
  const auto nanoseconds = static_cast<long>(std::clamp(seconds, 0.0, 3600.0) * 1e9);
  const timespec timeout{.tv_sec = nanoseconds / 1'000'000'000,
                         .tv_nsec = nanoseconds % 1'000'000'000};
  systemCall(SYS_futex, &word, FUTEX_WAIT_PRIVATE, expected, &timeout);
}

void wakeAll(const std::atomic<std::uint32_t> &word) {
  systemCall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, INT_MAX);
}

void Mutex::lock() {
  if (std::uint32_t seen = Free; !state.compare_exchange_strong(seen, Taken))
    while (state.exchange(Contended) != Free)
      systemCall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, Contended, nullptr);
}

void Mutex::unlock() {
  if (state.exchange(Free) == Contended)
    systemCall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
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

void File::seek(std::uint64_t offset) {
  check(systemCall(SYS_lseek, descriptor, offset, SEEK_SET));
}

void File::append(std::string_view bytes) {
  // File systems that have no locks append atomically by themselves.
  const flock whole{.l_type = F_WRLCK, .l_whence = SEEK_SET};
  systemCall(SYS_fcntl, descriptor, F_SETLKW, &whole);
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

void tell(std::string_view message) {
  writeAll(STDERR_FILENO, std::string("tickwood: ").append(message).append("\n"));
}

} // namespace tickwood::runtime
