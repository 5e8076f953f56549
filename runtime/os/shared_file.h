#pragma once

#include <string>
#include <string_view>

// A file that the processes of several hosts add to.

namespace tickwood::runtime {

/// Keeps out others that ask for the same file, by creating one beside it. That works on NFS also
/// where the mount, as with `nolock`, keeps the kernel's locks within each host.
class LockFile {
public:
  /// Gives up after `seconds`, since a holder may have been killed.
  LockFile(const std::string &guardedPath, double seconds);
  LockFile(const LockFile &) = delete;
  LockFile &operator=(const LockFile &) = delete;
  ~LockFile();

  [[nodiscard]] bool isHeld() const { return error == 0; }
  /// For when nobody can be using the file.
  static void removeLeftover(const std::string &guardedPath);

private:
  std::string path;
  int error = 0;
};

/// Adds all of `bytes` or none, and returns which. `writers` may be doing the same.
bool appendToSharedFile(const std::string &path, std::string_view bytes, unsigned writers);

} // namespace tickwood::runtime
