#include "runtime/output/rank_merge.h"

#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "runtime/os/files.h"
#include "runtime/os/shared_file.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"

#include <mutex>

#include <fcntl.h>

namespace tickwood::runtime {
namespace {

/// Takes the bytes of this rank's detail, and returns those of its subtree's.
std::uint64_t gatherTotals(Profile &profile, std::uint64_t detailSize, const RankTree &ranks) {
  for (const std::uint32_t child : ranks.children()) {
    const std::string part = ranks.receiveText(child);
    std::string_view bytes = part;
    mergeTotals(profile, decodePart(bytes));
    detailSize += ranks.receiveNumber(child);
  }
  if (!ranks.isRoot()) {
    ranks.send(ranks.parent(), encodePart(profile, PartContent::Totals));
    ranks.send(ranks.parent(), detailSize);
  }
  return detailSize;
}

/// Only rank 0 writes, from start to end. An NFS client writes whole pages, so ranks that filled
/// their own ranges would wipe out each other's bytes; and the ranks may share no disk at all.
/// `start` comes before the details, which `readDetails` gives to its argument. Returns the path.
std::string writeJobFile(std::string start, const auto &readDetails) {
  Process &state = process();
  if (state.store.isStream()) {
    // A pipe's reader would leave when the draft is first closed.
    readDetails([&](std::string_view piece) { start += piece; });
    const std::lock_guard lock(state.outputMutex);
    std::string path = state.store.save(start, Owner::Run, state.place);
    state.store.forgetFiles();
    return path;
  }
  std::unique_lock lock(state.outputMutex);
  const ProfileStore::Draft draft =
      state.store.draft(start, Owner::Run, state.place).value_or(ProfileStore::Draft());
  lock.unlock();
  File file(draft.temporary, O_WRONLY | O_APPEND);
  readDetails([&](std::string_view piece) { file.write(piece); });
  lock.lock();
  if (const int error = file.close(); error != 0) {
    if (!draft.path.empty())
      tell("warning: cannot write " + draft.path + ": " + errorText(error));
    ProfileStore::discard(draft);
    return "";
  }
  std::string path = state.store.publish(draft);
  LockFile::removeLeftover(path);
  state.store.forgetFiles();
  return path;
}

} // namespace

std::string mergeRanks(Profile &profile, const RankTree &ranks) {
  const std::string detail = encodePart(profile, PartContent::Detail);
  computeTotals(profile, LoneTree::Move);
  profile.processes.clear();
  const std::uint64_t detailSize = gatherTotals(profile, detail.size(), ranks);
  const auto funnelDetails = [&](const auto &take) {
    ranks.funnel([&](const auto &add) { add(detail); }, take);
  };

  std::string path;
  if (ranks.isRoot()) {
    const std::string totals = encodePart(profile, PartContent::Totals);
    path = writeJobFile(encodeFileHeader(totals.size() + detailSize) + totals, funnelDetails);
  } else {
    funnelDetails([](std::string_view) {});
  }
  ranks.broadcast(path);
  return path;
}

} // namespace tickwood::runtime
