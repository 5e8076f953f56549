#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace tickwood::mpi {

/// A value for each MPI handle, without locks. Entries are never removed: MPI reuses its handles,
/// so their number follows the most that were alive at once.
template <typename Handle, typename Value> class HandleTable {
public:
  Value *find(Handle handle) {
    return findFrom(bucketOf(handle).load(std::memory_order_acquire), handle);
  }

  /// Null if memory has run out.
  Value *findOrAdd(Handle handle) {
    Value *value = find(handle);
    return value != nullptr ? value : add(handle);
  }

private:
  struct Entry {
    Handle handle;
    Entry *next;
    Value value;
  };

  static constexpr int bucketBits = 16;
  std::array<std::atomic<Entry *>, 1 << bucketBits> buckets{};

  /// Handles are integers in MPICH and pointers in Open MPI.
  std::atomic<Entry *> &bucketOf(Handle handle) {
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    return buckets[(std::uint64_t)handle * goldenRatio >> (64 - bucketBits)];
  }

  static Value *findFrom(Entry *entry, Handle handle) {
    while (entry != nullptr && entry->handle != handle)
      entry = entry->next;
    return entry != nullptr ? &entry->value : nullptr;
  }

  [[gnu::noinline]] Value *add(Handle handle) {
    void *memory = std::malloc(sizeof(Entry));
    if (memory == nullptr)
      return nullptr;
    auto *entry = new (memory) Entry{.handle = handle};
    while (!bucketOf(handle).compare_exchange_weak(entry->next, entry)) {
      if (Value *value = findFrom(entry->next, handle)) {
        std::free(entry);
        return value;
      }
    }
    return &entry->value;
  }
};

} // namespace tickwood::mpi
