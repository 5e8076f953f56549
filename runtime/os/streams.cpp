#include "runtime/os/streams.h"

#include "runtime/os/files.h"

#include <array>

namespace tickwood::runtime {
namespace {

using FileIdentity = std::optional<std::pair<dev_t, ino_t>>;

constinit std::array<FileIdentity, STDERR_FILENO + 1> originals;

FileIdentity identityOf(int descriptor) {
  struct stat status{};
  if (systemCall(SYS_fstat, descriptor, &status) != 0)
    return std::nullopt;
  return std::pair{status.st_dev, status.st_ino};
}

} // namespace

void noteStandardStreams() {
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO})
    originals[descriptor] = identityOf(descriptor);
}

void abandonStandardStreams() { originals = {}; }

void writeToStream(int descriptor, std::string_view text) {
  if (originals[descriptor] && identityOf(descriptor) == originals[descriptor])
    writeAll(descriptor, text);
}

void tell(std::string_view message) {
  writeToStream(STDERR_FILENO, std::string("tickwood: ").append(message).append("\n"));
}

} // namespace tickwood::runtime
