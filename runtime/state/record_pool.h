#pragma once

#include "runtime/tree/thread_record.h"

#include <vector>

namespace tickwood::runtime {

/// Lends records to threads and fibers. Every function acts on the calling thread. All but the
/// static ones need a RuntimeScope and Process::mutex, which would be too slow for a switch of
/// fibers.
class RecordPool {
public:
  /// Later threads share this number, and reuse the records of those that have finished.
  static constexpr std::uint32_t mergedThreads = 256;

  /// Gives the thread a record; it must have none.
  void attach(std::uint64_t maxPaths);
  /// Takes the thread's record away, and leaves its position in ThreadRecord::parked.
  static ThreadRecord &vacate();
  /// For one that is vacant and has no open frame.
  void recycle(ThreadRecord &record);

  /// Stops the clock of the thread's fiber, which is being saved in `context`. Returns the vacant
  /// record of any fiber that was saved there before, and so has ended.
  ThreadRecord *park(const void *context);
  /// Likewise, in the same context as last time.
  static void parkAgain();
  /// Continues a parked fiber on this thread. Returns false if the thread has a record.
  static bool unpark(ThreadRecord &record);

  /// For the child of a fork.
  void keepOnlyThisThread(bool timesAgain);

  [[nodiscard]] const std::vector<ThreadRecord *> &all() const { return records; }
  [[nodiscard]] std::uint64_t threadsNumbered(std::uint32_t number) const {
    return number < mergedThreads ? 1 : threadCount - mergedThreads;
  }

private:
  void forgetContext(ThreadRecord &record);

  std::vector<ThreadRecord *> records;
  std::map<std::uint32_t, std::vector<ThreadRecord *>> idleByThread;
  std::map<const void *, ThreadRecord *> parkedByContext;
  std::uint64_t threadCount = 0;
};

} // namespace tickwood::runtime
