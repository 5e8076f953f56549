#include "runtime/sources/objects.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/state/process.h"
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
      tracing::defineObjectType(*type);
    known = &*type;
  }
  return *static_cast<ObjectType *>(known.load());
}

ObjectEvents &eventsHere(ThreadRecord &record, const ObjectType &type) {
  const std::pair<const LivePath *, const ObjectType *> place{&tickwood_thread.position.path(),
                                                              &type};
  if (const auto known = record.objects.find(place); known != record.objects.end())
    return known->second;
  const RuntimeScope scope;
  const std::lock_guard lock(record.tree.mutex);
  return record.objects[place];
}

} // namespace

std::vector<ObjectCounts> collectObjects() {
  std::map<std::pair<std::string, std::string>, ObjectCounts> byTypeAndStage;
  for (ThreadRecord *record : process().records.all()) {
    const std::lock_guard lock(record->tree.mutex);
    for (const auto &[place, events] : record->objects) {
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
  ThreadRecord &record = currentRecord();
  ObjectType &type = typeOf(site);
  const std::int64_t live = type.second += change;
  tracing::noteObject(record, type, change > 0, live);
  ObjectEvents &events = eventsHere(record, type);
  if (change < 0) {
    events.destroyed += 1;
    return;
  }
  events.created += 1;
  events.createdBytes += site.size;
  events.peakLive = std::max<std::int64_t>(events.peakLive, live);
}

} // namespace tickwood::runtime
