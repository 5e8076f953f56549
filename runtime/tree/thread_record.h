#pragma once

#include "runtime/tree/thread_state.h"
#include "runtime/tree/timer_tree.h"

#include <memory>
#include <mutex>
#include <vector>

namespace tickwood::runtime {

/// A region, stage or pause that the program has begun and not ended.
struct OpenScope {
  const Routine *routine;
  LivePath *path = nullptr; ///< Where it was counted; null if it is switched off.
  Ticks start = 0;
  const TimedFrame *overlay = nullptr; ///< Null once the cursor has had to be settled.
};

/// What a layer above keeps for each record. See ThreadRecord::part.
struct RecordPart {
  enum Slot : std::uint8_t {
    Budget,
    Samples,
    ScopeNames,
    Sends,
    Objects,
    JumpTargets,
    InterruptedTasks,
    IgnoredCalls,
    Labels,
    RankActivity,
    TeamActivity,
    Teams,
    CallSizes,
    Loops,
    SlotCount
  };

  virtual ~RecordPart() = default;
};

/// What one thread or fiber records. It outlives them, and is then lent to another.
class ThreadRecord {
public:
  ThreadRecord(std::uint32_t threadNumber, std::uint64_t maxPaths);

  const std::uint32_t threadNumber;
  TimerTree tree;
  /// Null until something is recorded in a trace.
  tracing::Buffer *events = nullptr;
  /// Below the outermost timed call. It is never open.
  TimedFrame base;
  std::vector<OpenScope> scopes;
  /// The path that an OpenMP worker has borrowed. Time there is waiting, not work.
  Relaxed<LivePath *> borrowed;

  // RecordPool keeps these.

  /// The running thread's position; null while no thread can be watched here.
  Relaxed<const ThreadPosition *> watched;
  /// A fiber's position while it is suspended.
  ThreadPosition parked{.cursor = tree.root().strip, .top = &base};
  /// Since when; 0 unless it is suspended.
  Relaxed<Ticks> parkedSince;
  /// Where the fiber was saved last.
  Relaxed<const void *> parkedIn;

  [[nodiscard]] const ThreadPosition &position() const {
    const ThreadPosition *running = watched;
    return running != nullptr ? *running : parked;
  }
  /// Its clock stands still while it is suspended.
  [[nodiscard]] Ticks now() const {
    const Ticks since = parkedSince;
    return since != 0 ? since : clock::now();
  }

  /// `Part` derives from RecordPart and names its `slot`. The record's own thread makes it at its
  /// first use, and holds TimerTree::mutex while it adds to what other threads read.
  template <typename Part> Part &part() {
    if (parts[Part::slot] == nullptr) [[unlikely]]
      addPart(Part::slot, []() -> RecordPart * { return new Part(); });
    return static_cast<Part &>(*parts[Part::slot]);
  }
  /// Null if it was never used. Other threads need TimerTree::mutex.
  template <typename Part> Part *partIfAny() const {
    return static_cast<Part *>(parts[Part::slot].get());
  }

  /// Finds an entry in a map of one of its parts, or else adds it as `part` asks.
  template <typename Map> Map::mapped_type &entryOf(Map &map, const Map::key_type &key) {
    if (const auto known = map.find(key); known != map.end())
      return known->second;
    const RuntimeScope scope;
    const std::lock_guard lock(tree.mutex);
    return map[key];
  }

  [[nodiscard]] bool hasOpenPause() const;
  void ensureFrameInside(TimedFrame &outer);
  /// Forgets everything measured, and starts the open frames again.
  void clear(const ThreadPosition &position, bool timesAgain);

private:
  void addPart(RecordPart::Slot slot, RecordPart *(*make)());

  std::array<std::unique_ptr<RecordPart>, RecordPart::SlotCount> parts;
};

/// The path that a cursor stands for, or the nearest that exists. Null for `nowhere`.
[[gnu::always_inline]] inline LivePath *pathAt(Strip *cursor) {
  if (cursor->path != nullptr || nowhere.holds(cursor))
    return cursor->path;
  LivePath *former = RetiredStrip::formerPathOf(*cursor);
  return former != nullptr ? former : reinterpret_cast<Site *>(cursor)->block().context;
}

} // namespace tickwood::runtime
