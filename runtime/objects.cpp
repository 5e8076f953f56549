#include "runtime/objects.h"

#include "runtime/full_hooks.h"
#include "runtime/process.h"
#include "runtime/runtime_scope.h"
#include "runtime/trace/events.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

ObjectType &typeOf(abi::ObjectSite &site) {
  const std::atomic_ref known(site.type);
  if (known == nullptr) {
    const RuntimeScope scope;
    const std::lock_guard lock(process().mutex);
    const auto [type, isNew] = process().objectTypes.try_emplace(site.typeName);
    if (isNew)
      timeline::defineObjectType(*type);
    known = &*type;
  }
  return *static_cast<ObjectType *>(known.load());
}

ObjectEvents &eventsHere(Track &track, const ObjectType &type) {
  const std::pair<const Node *, const ObjectType *> place{&tickwood_thread.position.node(), &type};
  if (const auto known = track.objects.find(place); known != track.objects.end())
    return known->second;
  const RuntimeScope scope;
  const std::lock_guard lock(track.tree.mutex);
  return track.objects[place];
}

} // namespace

std::vector<ObjectCounts> collectObjects() {
  std::map<std::pair<std::string, std::string>, ObjectCounts> byTypeAndStage;
  for (Track *track : process().tracks.all()) {
    const std::lock_guard lock(track->tree.mutex);
    for (const auto &[place, events] : track->objects) {
      if (isPaused(place.first))
        continue;
      const std::string stage = process().functions.stageOf(place.first);
      ObjectCounts &counts = byTypeAndStage[{place.second->first, stage.empty() ? "Main" : stage}];
      counts.created += events.created;
      counts.destroyed += events.destroyed;
      counts.createdBytes += events.createdBytes;
      counts.peakLive = std::max<std::uint64_t>(counts.peakLive, events.peakLive);
    }
  }
  std::vector<ObjectCounts> list;
  for (auto &[names, counts] : byTypeAndStage) {
    std::tie(counts.type, counts.stage) = names;
    list.push_back(std::move(counts));
  }
  return list;
}

/// `change` is 1 for a creation, -1 for a destruction, and 0 where there was no object after all.
extern "C" [[gnu::visibility("default")]] void tickwood_object(abi::ObjectSite &site, int change) {
  if (change == 0 || tickwood_thread.isInRuntime)
    return;
  Track &track = currentTrack();
  ObjectType &type = typeOf(site);
  const std::int64_t live = type.second += change;
  timeline::noteObject(track, type, change > 0, live);
  ObjectEvents &events = eventsHere(track, type);
  if (change < 0) {
    events.destroyed += 1;
    return;
  }
  events.created += 1;
  events.createdBytes += site.size;
  events.peakLive = std::max<std::int64_t>(events.peakLive, live);
}

} // namespace tickwood::runtime
