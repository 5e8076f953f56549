#pragma once

#include "common/text/error.h"
#include "tools/progress.h"
#include "tools/trace/timeline.h"

namespace tickwood::trace {

/// Runs through the events of one thread, a block at a time, on the job's clock.
class EventStream {
public:
  EventStream(const RecordedProcess &process, const RecordedStream &stream,
              std::uint64_t origin = 0, Progress *progress = nullptr)
      : process(process), blocks(stream.blocks), origin(origin), progress(progress) {}

  /// Moves to the next event. After the last, `time` is that of the end of the process.
  void advance() {
    while (unread.empty() && !blocks.empty())
      loadBlock();
    hasEnded = unread.empty();
    try {
      if (!hasEnded)
        decodeEvent(unread, event);
    } catch (const Error &error) {
      throwCorrupt(process.path, error.what());
    }
    const Time previous = recordedTime;
    recordedTime = std::max(previous, timeOf(hasEnded ? process.lastTicks : event.ticks));
    if (delay != 0)
      delay -= std::min(delay, (recordedTime - previous) / catchUpDivisor);
    time = recordedTime + delay;
  }

  /// Puts off this event, and by less and less those after it, so that their gaps barely change.
  void putOff(Time until) {
    delay += until - time;
    time = until;
  }

  /// When something began that has lasted for `ticks`.
  [[nodiscard]] Time before(std::uint64_t ticks) const {
    return time - std::min<Time>(time, local(event.ticks) - local(event.ticks - ticks));
  }

  const RecordedProcess &process;
  Event event;
  Time time = 0;
  bool hasEnded = false;

private:
  static constexpr Time catchUpDivisor = 16;

  void loadBlock() {
    readBlock(process.path, blocks.front(), block);
    blocks = blocks.subspan(1);
    unread = block;
    if (progress != nullptr)
      progress->advance(block.size());
  }

  Time timeOf(std::uint64_t ticks) {
    if (ticks >= local.end)
      local = process.localClock.lineAt(ticks);
    const std::uint64_t localTime = local(ticks);
    if (localTime >= job.end)
      job = process.jobClock.lineAt(localTime);
    return std::max<std::int64_t>(static_cast<std::int64_t>(job(localTime) - origin), 0);
  }

  std::span<const BlockPlace> blocks;
  std::uint64_t origin;
  Progress *progress;
  std::string block;
  std::string_view unread;
  ClockMap::Line local;
  ClockMap::Line job;
  Time recordedTime = 0;
  Time delay = 0;
};

} // namespace tickwood::trace
