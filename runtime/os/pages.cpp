#include "runtime/os/pages.h"

#include <atomic>
#include <new>

namespace tickwood::runtime {
namespace {

constexpr std::size_t reserveSize = 32 << 20;

constinit char *reserve = nullptr;
constinit std::atomic<std::size_t> reserveTaken = 0;

} // namespace

void reservePages() { reserve = static_cast<char *>(mapPages(reserveSize)); }

void *tryTakePages(std::size_t size) {
  if (void *pages = mapPages(size))
    return pages;
  constexpr std::size_t alignment = 4096;
  size = (size + alignment - 1) / alignment * alignment;
  std::size_t taken = reserveTaken;
  do
    if (reserve == nullptr || size > reserveSize - taken)
      return nullptr;
  while (!reserveTaken.compare_exchange_weak(taken, taken + size));
  return reserve + taken;
}

void *takePages(std::size_t size) {
  void *pages = tryTakePages(size);
  if (pages == nullptr)
    throw std::bad_alloc();
  return pages;
}

void returnPages(void *pages, std::size_t size) {
  if (reinterpret_cast<std::uintptr_t>(pages) - reinterpret_cast<std::uintptr_t>(reserve) >=
      reserveSize)
    systemCall(SYS_munmap, pages, size);
}

bool isShortOfMemory() { return reserveTaken != 0; }

} // namespace tickwood::runtime
