#include "runtime/output/rank_merge.h"

#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "runtime/state/process.h"

#include <mutex>
#include <numeric>

#include <fcntl.h>

namespace tickwood::runtime {
namespace {

/// The bytes of detail of this rank, then of each child's subtree.
using DetailSizes = std::vector<std::uint64_t>;

std::uint64_t sumOf(const DetailSizes &sizes) { return std::reduce(sizes.begin(), sizes.end()); }

void gatherTotals(Profile &profile, DetailSizes &sizes, const RankTree &ranks) {
  for (const std::uint32_t child : ranks.children()) {
    const std::string part = ranks.receiveText(child);
    std::string_view bytes = part;
    mergeTotals(profile, decodePart(bytes));
    sizes.push_back(ranks.receiveNumber(child));
  }
  if (!ranks.isRoot()) {
    ranks.send(ranks.parent(), encodePart(profile, PartContent::Totals));
    ranks.send(ranks.parent(), sumOf(sizes));
  }
}

/// Returns where this rank's detail goes. Rank 0 passes where the first detail does.
std::uint64_t spreadOffsets(std::uint64_t offset, const DetailSizes &sizes, const RankTree &ranks) {
  if (!ranks.isRoot())
    offset = ranks.receiveNumber(ranks.parent());
  std::uint64_t next = offset;
  auto size = sizes.begin();
  for (const std::uint32_t child : ranks.children())
    ranks.send(child, next += *size++);
  return offset;
}

bool writeAt(const std::string &path, std::uint64_t offset, std::string_view bytes) {
  File file(path, O_WRONLY);
  file.seek(offset);
  file.write(bytes);
  return file.close() == 0;
}

/// Writes the details of this rank's subtree. One that a rank cannot write, as when the file is on
/// another node's disk, passes towards rank 0, one at a time. Returns whether none was lost here.
bool writeDetails(const std::string &path, std::uint64_t ownOffset, std::string_view ownDetail,
                  const RankTree &ranks) {
  constexpr std::uint64_t noMore = 0;
  bool isWhole = true;
  const auto deliver = [&](std::uint64_t offset, std::string_view detail) {
    if (writeAt(path, offset, detail))
      return;
    if (ranks.isRoot()) {
      isWhole = false;
    } else {
      ranks.send(ranks.parent(), offset);
      ranks.send(ranks.parent(), detail);
    }
  };
  deliver(ownOffset, ownDetail);
  for (const std::uint32_t child : ranks.children())
    while (const std::uint64_t offset = ranks.receiveNumber(child))
      deliver(offset, ranks.receiveText(child));
  if (!ranks.isRoot())
    ranks.send(ranks.parent(), noMore);
  return isWhole;
}

} // namespace

std::string mergeRanks(Profile &profile, const RankTree &ranks) {
  Process &state = process();
  computeTotals(profile);
  const std::string detail = encodePart(profile, PartContent::Detail);
  profile.processes.clear();
  DetailSizes sizes{detail.size()};
  gatherTotals(profile, sizes, ranks);

  std::string start;
  ProfileStore::Draft draft;
  if (ranks.isRoot()) {
    start = encodePart(profile, PartContent::Totals);
    start.insert(0, encodeFileHeader(start.size() + sumOf(sizes)));
    const std::lock_guard lock(state.outputMutex);
    draft = state.store.draft(start, Owner::Run, state.place).value_or(draft);
  }
  ranks.broadcast(draft.temporary);
  const std::uint64_t offset = spreadOffsets(start.size(), sizes, ranks);
  const bool isWhole = writeDetails(draft.temporary, offset, detail, ranks);

  std::string path;
  if (ranks.isRoot()) {
    const std::lock_guard lock(state.outputMutex);
    if (isWhole) {
      path = state.store.publish(draft);
      state.store.forgetFiles();
    } else {
      ProfileStore::discard(draft);
    }
  }
  ranks.broadcast(path);
  return path;
}

} // namespace tickwood::runtime
