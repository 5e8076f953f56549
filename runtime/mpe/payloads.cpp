#include "runtime/mpe/payloads.h"

#include "include/mpe_log.h"

#include <algorithm>
#include <cerrno>

#include <sys/syscall.h>
#include <unistd.h>

namespace tickwood::mpe {
namespace {

/// The kernel reads the mask before it rejects the invalid operation.
bool isReadable(const char *address) {
  const int savedErrno = errno;
  syscall(SYS_rt_sigprocmask, -1, address, nullptr, sizeof(std::uint64_t));
  const bool isThere = errno != EFAULT;
  errno = savedErrno;
  return isThere;
}

/// 0 for an unknown token.
int sizeOf(char token) {
  switch (token) {
  case 's':
    return 1;
  case 'h':
    return 2;
  case 'd':
  case 'x':
  case 'e':
    return 4;
  case 'l':
  case 'X':
  case 'E':
    return 8;
  default:
    return 0;
  }
}

} // namespace

[[gnu::no_sanitize_address]] void copyPayload(const char *payload, std::span<std::uint64_t> words) {
  constexpr std::size_t smallestPage = 4096;
  const std::size_t inPage =
      smallestPage - (reinterpret_cast<std::uintptr_t>(payload) % smallestPage);
  const std::size_t size =
      inPage >= words.size_bytes() || isReadable(payload + inPage) ? words.size_bytes() : inPage;
  // Not memcpy, which the program's sanitizer would check.
  const volatile char *from = payload;
  for (std::size_t index = 0; index < size; ++index)
    reinterpret_cast<char *>(words.data())[index] = from[index];
}

} // namespace tickwood::mpe

int MPE_Log_pack(MPE_LOG_BYTES payload, int *position, char token, int count, const void *data) {
  const std::int64_t size = tickwood::mpe::sizeOf(token);
  const std::int64_t lengthSize = token == 's' ? 2 : 0;
  if (size == 0 || count < 0 || *position < 0 ||
      *position + lengthSize + (size * count) > std::int64_t{MPE_LOG_BYTESIZE})
    return MPE_LOG_PACK_FAIL;
  // Big-endian, from the little-endian machines that Tickwood runs on.
  char *next = payload + *position;
  if (token == 's') {
    *next++ = 0;
    *next++ = static_cast<char>(count);
  }
  for (const char *value = static_cast<const char *>(data); count-- > 0; value += size)
    next = std::reverse_copy(value, value + size, next);
  *position = static_cast<int>(next - payload);
  return MPE_LOG_OK;
}
