#pragma once

#include "runtime/os/system.h"

#include <optional>
#include <string>
#include <string_view>
#include <system_error>

#include <sys/stat.h>

namespace tickwood::runtime {

std::optional<struct stat> statusOf(const std::string &path);
/// Nanoseconds since 1970.
std::uint64_t writeTimeOf(const struct stat &status);
/// Returns an error number, or 0.
int moveFile(const std::string &from, const std::string &to);
void removeFile(const std::string &path);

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
  /// Until it is closed.
  void lock() const;
  /// Adds all of `bytes` or none.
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

} // namespace tickwood::runtime
