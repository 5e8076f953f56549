#pragma once

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

// The runtime asks the kernel directly. The C library's wrappers may be interposed by the program
// or its MPI, are cancellation points, and do not know the background thread.

namespace tickwood::runtime {

/// Returns the result, or minus the error number.
template <typename... Arguments> long systemCall(long number, Arguments... arguments) {
  long result = 0;
  do
    result = ::syscall(number, arguments...);
  while (result == -1 && errno == EINTR && number != SYS_close);
  return result == -1 ? -errno : result;
}

inline std::uint32_t processId() { return systemCall(SYS_getpid); }

/// Zeroed pages. Ends the process if there are none.
void *mapPages(std::size_t size, bool isSharedWithChildren = false);

std::optional<struct stat> statusOf(const std::string &path);
/// Nanoseconds since 1970.
std::uint64_t writeTimeOf(const struct stat &status);
/// Returns an error number, or 0.
int moveFile(const std::string &from, const std::string &to);
void removeFile(const std::string &path);

/// Sleeps while `word` holds `expected`, for at most `seconds`. May return early.
void waitWhileEqual(const std::atomic<std::uint32_t> &word, std::uint32_t expected, double seconds);
void wakeAll(const std::atomic<std::uint32_t> &word);

/// glibc's mutex skips its atomic instructions until glibc itself has started a thread.
class Mutex {
public:
  void lock();
  void unlock();

private:
  enum State : std::uint32_t { Free, Taken, Contended };
  std::atomic<std::uint32_t> state{Free};
};

/// An open file that remembers its first error.
class File {
public:
  File(const std::string &path, int flags);
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() { close(); }

  std::string read(std::size_t mostBytes);
  /// Up to 4096 bytes, which is all of a small file in /proc or /sys.
  std::string readStart() { return read(4096); }
  void write(std::string_view bytes);
  void seek(std::uint64_t offset);
  /// Adds all of `bytes` or none, also while other hosts do the same.
  void append(std::string_view bytes);
  /// Returns the first error number, or 0.
  int close();

private:
  long check(long result);

  int error = 0;
  int descriptor;
};

/// Returns an error number, or 0.
int writeAll(int descriptor, std::string_view bytes);

inline std::string errorText(int error) { return std::generic_category().message(error); }

/// Prints `tickwood: message` on standard error.
void tell(std::string_view message);

} // namespace tickwood::runtime
