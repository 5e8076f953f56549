#include "runtime/sources/objects.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"
#include "runtime/trace/recorder.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// How many objects of each type are alive in the process. Process::mutex guards additions.
using ObjectTypes = std::map<std::string, std::atomic<std::int64_t>>;
using ObjectType = ObjectTypes::value_type;

constinit ObjectTypes *objectTypes = nullptr;

struct Objects : RecordPart {
  static constexpr Slot slot = Slot::Objects;

  struct Events {
    Relaxed<std::uint64_t> created;
    Relaxed<std::uint64_t> destroyed;
    Relaxed<std::uint64_t> createdBytes;
    Relaxed<std::uint64_t> peakLive;
  };

  std::map<std::pair<const LivePath *, const ObjectType *>, Events> events;
};

std::uint64_t traceLabelOf(const ObjectType &type) {
  return reinterpret_cast<std::uintptr_t>(&type);
}

ObjectType &typeOf(abi::ObjectSite &site) {
  const std::atomic_ref known(site.type);
  if (known == nullptr) {
    const RuntimeScope scope;
    const std::lock_guard lock(process().mutex);
    if (objectTypes == nullptr)
      objectTypes = new ObjectTypes;
    const auto [type, isNew] = objectTypes->try_emplace(site.typeName);
    const trace::Definition label{trace::Definition::Label, {traceLabelOf(*type)}, {type->first}};
    if (isNew && tickwood_traces_calls)
      tracing::withRecorder([&](tracing::Recorder &recorder) { recorder.define(label); });
    known = &*type;
  }
  return *static_cast<ObjectType *>(known.load());
}

struct ObjectCounter final : Observer {
  void collect(Profile &profile) override {
    std::map<std::pair<std::string, std::string>, ObjectCounts> byTypeAndStage;
    for (ThreadRecord *record : process().records.all()) {
      const std::lock_guard lock(record->tree.mutex);
      const auto *objects = record->partIfAny<Objects>();
      if (objects == nullptr)
        continue;
      for (const auto &[place, events] : objects->events) {
        if (isPaused(place.first))
          continue;
        const std::string stage = process().functions.stageOf(place.first);
        ObjectCounts &counts = byTypeAndStage[{place.second->first,
                                               std::string(stage.empty() ? mainStageName : stage)}];
        counts.created += events.created;
        counts.destroyed += events.destroyed;
        counts.createdBytes += events.createdBytes;
        counts.peakLive = std::max<std::uint64_t>(counts.peakLive, events.peakLive);
      }
    }
    for (auto &[names, counts] : byTypeAndStage) {
      std::tie(counts.type, counts.stage) = names;
      profile.processes.front().objects.push_back(std::move(counts));
    }
  }
};

void countObject(abi::ObjectSite &site, int change) {
  ThreadRecord &record = currentRecord();
  ObjectType &type = typeOf(site);
  const std::int64_t live = type.second += change;
  tracing::emit(record, change > 0 ? trace::EventKind::Created : trace::EventKind::Destroyed,
                {traceLabelOf(type), static_cast<std::uint64_t>(live)});
  Objects::Events &events =
      record.entryOf(record.part<Objects>().events, {&tickwood_thread.position.path(), &type});
  if (change < 0) {
    events.destroyed += 1;
    return;
  }
  events.created += 1;
  events.createdBytes += site.size;
  events.peakLive = std::max<std::int64_t>(events.peakLive, live);
}

} // namespace

Observer &objectCounter() {
  static constinit ObjectCounter instance;
  return instance;
}

/// `change` is 1 for a creation, -1 for a destruction, and 0 where there was no object after all.
extern "C" [[gnu::visibility("default")]] void tickwood_object(abi::ObjectSite &site, int change) {
  if (change != 0)
    unlessInRuntime([&] { countObject(site, change); });
}

} // namespace tickwood::runtime
