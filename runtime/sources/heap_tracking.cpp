// With TICKWOOD_HEAP, the plugin gives the executable a malloc family that calls these. They
// forward to the allocator that the program would otherwise use, so libraries' allocations count
// too.

#include "runtime/hooks/library_calls.h"
#include "runtime/state/process.h"

#include <atomic>
#include <cstdlib>

/// dlsym(RTLD_NEXT, name), as seen from the executable.
extern "C" [[gnu::weak, gnu::visibility("default")]] void *tickwood_next_symbol(const char *name);

namespace tickwood::runtime {
namespace {

/// The next definition of a function, found at its first use.
template <typename Signature> class Next {
public:
  constexpr explicit Next(const char *name) : name(name) {}

  auto operator()(auto... arguments) {
    if (function == nullptr)
      function = reinterpret_cast<Signature *>(tickwood_next_symbol(name));
    return function.load(std::memory_order_relaxed)(arguments...);
  }

private:
  const char *name;
  std::atomic<Signature *> function = nullptr;
};

using std::size_t;
constinit Next<void *(size_t)> nextMalloc("malloc");
constinit Next<void *(size_t, size_t)> nextCalloc("calloc");
constinit Next<void *(void *, size_t)> nextRealloc("realloc");
constinit Next<void *(size_t, size_t)> nextMemalign("memalign");
constinit Next<void *(size_t, size_t)> nextAlignedAlloc("aligned_alloc");
constinit Next<int(void **, size_t, size_t)> nextPosixMemalign("posix_memalign");
constinit Next<void(void *)> nextFree("free");
constinit Next<size_t(void *)> nextUsableSize("malloc_usable_size");

std::int64_t sizeOf(void *block) { return block != nullptr ? nextUsableSize(block) : 0; }

void *allocated(void *block, size_t size, std::int64_t replacedBytes = 0) {
  if (block == nullptr)
    return block;
  const std::int64_t live = Process::liveHeapBytes += sizeOf(block) - replacedBytes;
  if (!guest.isInRuntime) {
    addTo(Counter::Allocations, 1);
    addTo(Counter::AllocatedBytes, size);
    addTo(Counter::HeapPeak, std::max<std::int64_t>(live, 0));
  }
  return block;
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

void *tickwood_heap_malloc(size_t size) { return allocated(nextMalloc(size), size); }

void *tickwood_heap_calloc(size_t count, size_t size) {
  return allocated(nextCalloc(count, size), count * size);
}

void *tickwood_heap_realloc(void *old, size_t size) {
  const std::int64_t oldBytes = sizeOf(old);
  void *block = nextRealloc(old, size);
  if (block == nullptr && size == 0)
    Process::liveHeapBytes -= oldBytes;
  return allocated(block, size, oldBytes);
}

void *tickwood_heap_memalign(size_t alignment, size_t size) {
  return allocated(nextMemalign(alignment, size), size);
}

void *tickwood_heap_aligned_alloc(size_t alignment, size_t size) {
  return allocated(nextAlignedAlloc(alignment, size), size);
}

int tickwood_heap_posix_memalign(void **block, size_t alignment, size_t size) {
  const int error = nextPosixMemalign(block, alignment, size);
  if (error == 0)
    allocated(*block, size);
  return error;
}

void tickwood_heap_free(void *block) {
  Process::liveHeapBytes -= sizeOf(block);
  nextFree(block);
}

} // extern "C"
#pragma GCC visibility pop

} // namespace tickwood::runtime
