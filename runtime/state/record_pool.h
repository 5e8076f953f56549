#pragma once

#include "runtime/tree/thread_record.h"

#include <unordered_set>
#include <vector>

#include <pthread.h>

namespace tickwood::runtime {

/// Lends records to threads and fibers. Every function acts on the calling thread, and needs a
/// RuntimeScope and Process::mutex.
class RecordPool {
public:
  /// Later threads share this number, and reuse the records of those that have finished.
  static constexpr std::uint32_t mergedThreads = 256;

  RecordPool();

  /// Gives the thread a record; it must have none.
  void attach();
  /// Closes the thread's frames and takes its record back.
  void release();

  /// Stops the clock of the thread's fiber, which is being saved in `context`.
  void park(const void *context);
  /// Continues a parked fiber on this thread, which must have no record.
  void unpark(ThreadRecord &record);

  /// For the child of a fork.
  void keepOnlyThisThread();

  [[nodiscard]] const std::vector<ThreadRecord *> &all() const { return records; }
  [[nodiscard]] const std::unordered_set<ThreadRecord *> &watched() const { return watchedRecords; }
  [[nodiscard]] std::uint64_t threadsNumbered(std::uint32_t number) const {
    return number < mergedThreads ? 1 : threadCount - mergedThreads;
  }

private:
  void occupy(ThreadRecord &record);
  ThreadRecord &vacate();
  void recycle(ThreadRecord &record);

  std::vector<ThreadRecord *> records;
  std::unordered_set<ThreadRecord *> watchedRecords;
  std::map<std::uint32_t, std::vector<ThreadRecord *>> idleByThread;
  std::map<const void *, ThreadRecord *> parkedByContext;
  std::uint64_t threadCount = 0;
  pthread_key_t threadEndKey{};
};

} // namespace tickwood::runtime
