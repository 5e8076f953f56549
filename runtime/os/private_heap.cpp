// The linker sends every allocation of the runtime, and of its own copy of the C++ library, here.
// The program's malloc may be instrumented, interrupted by a signal, or what just crashed.

#include "runtime/os/private_heap.h"

#include "runtime/os/runtime_scope.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <utility>

namespace tickwood::runtime {

constinit Mutex heapMutex;

namespace {

/// An exception asks malloc for its memory, while the heap is locked. Refused, it uses a pool.
[[gnu::tls_model("initial-exec")]] constinit thread_local bool isThrowing = false;

/// Small requests are cut from shared pages for good, since the pools above keep what they take.
class PageResource : public std::pmr::memory_resource {
  static constexpr std::size_t ownPagesFrom = 16 << 10;
  static constexpr std::size_t sharedSize = 256 << 10;

  static void *take(std::size_t size) {
    void *pages = tryTakePages(size);
    if (pages == nullptr) {
      isThrowing = true;
      throw std::bad_alloc();
    }
    return pages;
  }

  void *do_allocate(std::size_t size, std::size_t alignment) override {
    if (size >= ownPagesFrom)
      return take(size);
    if (std::align(alignment, size, shared, sharedLeft) == nullptr) {
      shared = take(sharedSize);
      sharedLeft = sharedSize;
    }
    sharedLeft -= size;
    return std::exchange(shared, static_cast<char *>(shared) + size);
  }

  void do_deallocate(void *block, std::size_t size, std::size_t /*alignment*/) override {
    if (size >= ownPagesFrom)
      returnPages(block, size);
  }

  bool do_is_equal(const memory_resource &other) const noexcept override { return this == &other; }

  void *shared = nullptr;
  std::size_t sharedLeft = 0;
};

struct Heap {
  PageResource pages;
  std::pmr::unsynchronized_pool_resource pools{{.largest_required_pool_block = 16 << 10}, &pages};
};

/// Never destroyed: threads may run on while the process exits.
std::pmr::memory_resource &heap() {
  alignas(Heap) static constinit std::byte storage[sizeof(Heap)]{};
  static constinit Heap *instance = nullptr;
  if (instance == nullptr)
    instance = new (storage) Heap;
  return instance->pools;
}

/// Just before each block, since free() is told no size.
struct alignas(std::max_align_t) Header {
  std::size_t size;
  std::size_t padding;
};

Header &headerOf(void *block) { return static_cast<Header *>(block)[-1]; }

void *allocate(std::size_t size, std::size_t alignment) try {
  if (std::exchange(isThrowing, false))
    return nullptr;
  // The C++ library allocates as it is loaded, and its pools compute with floating point.
  const RuntimeScope scope;
  const std::size_t padding = std::max(alignment, sizeof(Header));
  // A pool aligns its blocks only as far as their size does.
  size = (size + padding - 1) / padding * padding;
  const std::lock_guard lock(heapMutex);
  void *block = static_cast<char *>(heap().allocate(padding + size, padding)) + padding;
  headerOf(block) = {.size = size, .padding = padding};
  return block;
} catch (const std::bad_alloc &) {
  return nullptr;
}

} // namespace

extern "C" {

void *__wrap_malloc(std::size_t size) { return allocate(size, 1); }

void *__wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return allocate(size, alignment);
}

void __wrap_free(void *block) {
  if (block == nullptr)
    return;
  const auto [size, padding] = headerOf(block);
  const std::lock_guard lock(heapMutex);
  heap().deallocate(static_cast<char *>(block) - padding, padding + size, padding);
}

void *__wrap_realloc(void *old, std::size_t size) {
  void *block = allocate(size, 1);
  if (old != nullptr && block != nullptr) {
    std::memcpy(block, old, std::min(size, headerOf(old).size));
    __wrap_free(old);
  }
  return block;
}

} // extern "C"
} // namespace tickwood::runtime
