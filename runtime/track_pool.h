#pragma once

#include "runtime/track.h"

#include <unordered_set>
#include <vector>

#include <pthread.h>

namespace tickwood::runtime {

/// Lends tracks to threads and fibers. Every function acts on the calling thread, and needs a
/// RuntimeScope and Process::mutex.
class TrackPool {
public:
  /// Later threads share this number, and reuse the tracks of those that have finished.
  static constexpr std::uint32_t mergedThreads = 256;

  TrackPool();

  /// Gives the thread a track; it must have none.
  void attach();
  /// Closes the thread's frames and takes its track back.
  void release();

  /// Stops the clock of the thread's fiber, which is being saved in `context`.
  void park(const void *context);
  /// Continues a parked fiber on this thread, which must have no track.
  void unpark(Track &track);

  /// For the child of a fork.
  void keepOnlyThisThread();

  [[nodiscard]] const std::vector<Track *> &all() const { return tracks; }
  [[nodiscard]] const std::unordered_set<Track *> &watched() const { return watchedTracks; }
  [[nodiscard]] std::uint64_t threadsNumbered(std::uint32_t number) const {
    return number < mergedThreads ? 1 : threadCount - mergedThreads;
  }

private:
  void occupy(Track &track);
  Track &vacate();
  void recycle(Track &track);

  std::vector<Track *> tracks;
  std::unordered_set<Track *> watchedTracks;
  std::map<std::uint32_t, std::vector<Track *>> idleByThread;
  std::map<const void *, Track *> parkedByContext;
  std::uint64_t threadCount = 0;
  pthread_key_t threadEndKey{};
};

} // namespace tickwood::runtime
