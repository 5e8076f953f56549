// What the ranks of a traced job do together. A rank takes part even if it records nothing itself.

#include "common/text/paths.h"
#include "runtime/os/files.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"
#include "runtime/trace/lifetime.h"
#include "runtime/trace/link.h"
#include "runtime/trace/recorder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include <fcntl.h>

namespace tickwood::runtime::tracing {
namespace {

constexpr int syncRounds = 12;
constexpr std::size_t chunkSize = 1 << 20;

/// Rank 0 was recording when the ranks met.
constinit std::atomic<bool> hasJoined = false;

std::uint64_t localTime() { return clock::readBoth().nanoseconds; }

/// Each answer was given between the question and its arrival, which bounds the offset.
std::int64_t offsetFromParent(const RankTree &ranks) {
  auto least = std::numeric_limits<std::int64_t>::min();
  auto most = std::numeric_limits<std::int64_t>::max();
  for (int round = 0; round < syncRounds; ++round) {
    const std::uint64_t asked = localTime();
    ranks.send(ranks.parent(), std::uint64_t{0});
    const std::uint64_t answer = ranks.receiveNumber(ranks.parent());
    least = std::max(least, static_cast<std::int64_t>(answer - localTime()));
    most = std::min(most, static_cast<std::int64_t>(answer - asked));
  }
  // Ranks on one host share a clock, and no estimate could improve on that.
  return least <= 0 && most >= 0 ? 0 : least + ((most - least) / 2);
}

/// Passes rank 0's time down the tree.
void compareClocks(const RankTree &ranks) {
  const std::int64_t offset = ranks.isRoot() ? 0 : offsetFromParent(ranks);
  const std::uint64_t now = localTime();
  std::vector<std::uint32_t> children = ranks.children();
  // The last has the largest subtree, which can then get on with it.
  std::ranges::reverse(children);
  for (const std::uint32_t child : children)
    for (int round = 0; round < syncRounds; ++round) {
      std::ignore = ranks.receiveNumber(child);
      ranks.send(child, localTime() + offset);
    }
  withRecorder([&](Recorder &recorder) {
    recorder.define({trace::Definition::Sync, {now, now + offset, ranks.rank, ranks.size}});
  });
}

void shareDirectory(const RankTree &ranks) {
  std::string directory;
  if (ranks.isRoot()) {
    const std::lock_guard lock(process().outputMutex);
    withRecorder([&](Recorder &recorder) {
      recorder.store.foundJob(process().store.placeOnDisk(Owner::Run, process().place));
      directory = recorder.store.directory();
    });
  }
  ranks.broadcast(directory);
  hasJoined = !directory.empty();
  withRecorder([&](Recorder &recorder) {
    recorder.setJobSize(ranks.size);
    if (hasJoined)
      recorder.store.joinJob(directory, ranks.rank);
  });
}

/// Gives `take` this process's file as it is now, a piece at a time.
void readOwnFile(const auto &take) {
  std::string path;
  std::uint64_t left = 0;
  withRecorder([&](Recorder &recorder) {
    recorder.saveEnding("");
    path = recorder.store.file();
    left = recorder.store.size();
  });
  File file(path, O_RDONLY);
  for (std::string chunk; !(chunk = file.read(std::min(left, chunkSize))).empty();) {
    left -= chunk.size();
    take(chunk);
  }
}

/// The bytes pass through rank 0, since the ranks may share no disk.
void funnelFiles(const RankTree &ranks, const auto &take) {
  ranks.funnel([](const auto &add) { readOwnFile(add); }, take);
}

int writeMerged(const RankTree &ranks, const std::string &path) {
  const std::string draft = fmt::format("{}.{}.tmp", path, processId());
  File merged(draft, O_WRONLY | O_CREAT | O_TRUNC);
  funnelFiles(ranks, [&](std::string_view piece) { merged.write(piece); });
  int error = merged.close();
  if (error == 0)
    error = moveFile(draft, path);
  if (error != 0) {
    removeFile(draft);
    tell(fmt::format("warning: cannot write {}: {}; the timeline stays in {}", path,
                     errorText(error), location()));
  }
  return error;
}

struct Shortfall {
  std::uint64_t stoppedRanks = 0;
  std::string stopCause;
  std::uint64_t ranksWithCountedOnly = 0;
};

/// Of this rank's subtree.
Shortfall gatherShortfall(const RankTree &ranks) {
  Shortfall sum;
  withRecorder([&](Recorder &recorder) {
    sum = {recorder.stopCause().empty() ? 0U : 1U, recorder.stopCause(),
           recorder.hasCountedOnly ? 1U : 0U};
  });
  for (const std::uint32_t child : ranks.children()) {
    sum.stoppedRanks += ranks.receiveNumber(child);
    if (std::string cause = ranks.receiveText(child); sum.stopCause.empty())
      sum.stopCause = std::move(cause);
    sum.ranksWithCountedOnly += ranks.receiveNumber(child);
  }
  if (!ranks.isRoot()) {
    ranks.send(ranks.parent(), sum.stoppedRanks);
    ranks.send(ranks.parent(), sum.stopCause);
    ranks.send(ranks.parent(), sum.ranksWithCountedOnly);
  }
  return sum;
}

} // namespace

std::string finishJob(const RankTree &ranks) {
  if (!hasJoined)
    return "";
  compareClocks(ranks);
  const Shortfall shortfall = gatherShortfall(ranks);
  return describe(shortfall.stoppedRanks, ranks.size, shortfall.stopCause,
                  shortfall.ranksWithCountedOnly > 0);
}

#pragma GCC visibility push(default)
extern "C" {

void tickwood_trace_join(const TickwoodTransport *transport) {
  RuntimeScope scope;
  const RankTree ranks = ranksOver(*transport, scope);
  if (!hasJoined)
    shareDirectory(ranks);
  if (hasJoined)
    compareClocks(ranks);
}

bool tickwood_trace_merge(const TickwoodTransport *transport, const char *name) {
  RuntimeScope scope;
  const RankTree ranks = ranksOver(*transport, scope);
  compareClocks(ranks);
  const Shortfall shortfall = gatherShortfall(ranks);
  std::string path = absolutePath(name);
  if (!ranks.isRoot())
    funnelFiles(ranks, [](std::string_view) {});
  else if (writeMerged(ranks, path) != 0)
    path.clear();
  ranks.broadcast(path);
  discardWriteSignals();
  if (path.empty())
    return false;
  if (!tickwood_traces_calls)
    withRecorder([&](Recorder &recorder) {
      recorder.close();
      recorder.store.remove();
      recorder.mergedFile = path;
    });
  if (ranks.isRoot() && shortfall.stoppedRanks > 0)
    tell("warning: MPE's log ends early: " + shortfall.stopCause);
  if (ranks.isRoot())
    tellUnlessQuiet(fmt::format("MPE's log is {} (convert it with 'tickwood trace')", path));
  return true;
}

} // extern "C"
#pragma GCC visibility pop
} // namespace tickwood::runtime::tracing
