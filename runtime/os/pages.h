#pragma once

#include "runtime/os/system.h"

#include <cstddef>

#include <sys/mman.h>

namespace tickwood::runtime {

/// Zeroed pages; null if the kernel refuses.
[[gnu::always_inline]] inline void *mapPages(std::size_t size, int sharing = MAP_PRIVATE) {
  const long address = systemCall(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE,
                                  sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return address < 0 ? nullptr : reinterpret_cast<void *>(address);
}

/// Sets aside address space, for a program that goes on to use up its own.
void reservePages();

/// Zeroed pages, from the reserve if need be; null once that is gone.
void *tryTakePages(std::size_t size);
/// Throws std::bad_alloc instead.
void *takePages(std::size_t size);
void returnPages(void *pages, std::size_t size);

/// The reserve is in use, and must last for the profile. Nothing optional may be allocated.
bool isShortOfMemory();

} // namespace tickwood::runtime
