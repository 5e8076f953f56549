#include "runtime/sources/api.h"

#include "common/analysis/queries.h"
#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "common/text/text.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/output/collection.h"
#include "runtime/output/summary_output.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <mutex>

namespace tickwood::runtime::api {
namespace {

constexpr unsigned mostMisuseMessages = 10;
constinit std::atomic<unsigned> misuseCount = 0;

template <typename... Names>
void reportMisuse(fmt::format_string<Names...> format, Names... names) {
  const RuntimeScope scope;
  if (const unsigned count = ++misuseCount; count <= mostMisuseMessages)
    tell("warning: " + printable(fmt::format(format, std::move(names)...)) +
         (count == mostMisuseMessages ? " (further mistakes are not reported)" : ""));
}

void begin(FunctionKind kind, std::string_view name) {
  ThreadRecord &record = currentRecord();
  auto known = record.scopeNames.find({kind, name});
  if (known == record.scopeNames.end())
    withProcess([&](Process &state) {
      abi::Descriptor &descriptor = state.functions.named(kind, name);
      known = record.scopeNames.emplace(std::pair{kind, nameOf(descriptor)}, &descriptor).first;
    });
  beginScope(record, *known->second, std::atomic_ref(known->second->key));
}

/// Returns whether there was one to end.
bool endInnermost(const auto &matches) {
  ThreadRecord &record = currentRecord();
  for (std::size_t index = record.scopes.size(); index-- > 0;)
    if (matches(*record.scopes[index].descriptor)) {
      endScope(record, index);
      return true;
    }
  return false;
}

auto ofKind(FunctionKind kind) {
  return [kind](const abi::Descriptor &descriptor) { return descriptor.kind == kind; };
}

Profile profileSoFar() {
  startProcess();
  const std::lock_guard lock(process().outputMutex);
  Profile profile = collectProfile();
  computeTotals(profile);
  return profile;
}

} // namespace

void beginRegion(std::string_view name) { begin(FunctionKind::Region, name); }

void endRegion(std::string_view name) {
  const abi::Descriptor *innermost = nullptr;
  const bool wasOpen = endInnermost([&](const abi::Descriptor &open) {
    if (open.kind == FunctionKind::Region && innermost == nullptr)
      innermost = &open;
    return open.kind == FunctionKind::Region && nameOf(open) == name;
  });
  if (innermost == nullptr)
    reportMisuse("region '{}' ends, but no region is open on this thread", name);
  else if (nameOf(*innermost) != name)
    reportMisuse("region '{}' ends, but the innermost open region is '{}'; {}", name,
                 nameOf(*innermost), wasOpen ? "that stays open" : "ignoring the end");
}

void pushStage(std::string_view name) { begin(FunctionKind::Stage, name); }

void popStage() {
  if (!endInnermost(ofKind(FunctionKind::Stage)))
    reportMisuse("tickwood_stage_pop has no matching tickwood_stage_push on this thread");
}

void pause() { begin(FunctionKind::Placeholder, pausedName); }

void resume() {
  if (!endInnermost(ofKind(FunctionKind::Placeholder)))
    reportMisuse("tickwood_resume has no matching tickwood_pause on this thread");
}

void setEventActive(std::string_view name, bool isActive) {
  withProcess([&](Process &state) { state.functions.setEventActive(name, isActive); });
}

void setClassActive(std::string_view name, bool isActive) {
  withProcess([&](Process &state) { state.functions.setClassActive(name, isActive); });
}

tickwood_event query(std::string_view name) {
  const RuntimeScope scope;
  const Profile profile = profileSoFar();
  const CallTree &tree = profile.totals.tree;
  tickwood_event event{};
  for (const FunctionStatistics &found : functionStatistics(tree, pathTimes(tree))) {
    if (!isNamed(profile.functions[found.function], name))
      continue;
    event.calls += found.calls;
    event.seconds += found.total.seconds;
    event.self_seconds += found.self.seconds;
    event.flops += found.counters[Counter::Flops];
    event.messages += static_cast<std::uint64_t>(found.counters[Counter::Sends]);
    event.bytes += static_cast<std::uint64_t>(found.counters[Counter::SentBytes]);
    event.reductions += static_cast<std::uint64_t>(found.counters[Counter::Reductions]);
  }
  return event;
}

void writeReport(std::string_view path) {
  const RuntimeScope scope;
  Profile profile = profileSoFar();
  if (path.empty())
    printSummary(summaryOf(profile, ""));
  else
    ProfileStore::saveAs(std::string(path), encodeProfile(profile));
  scope.discardWriteSignals();
}

void reportOpenRegions() {
  if (const ThreadRecord *record = tickwood_thread.record())
    for (const OpenScope &scope : record->scopes)
      if (scope.descriptor->kind == FunctionKind::Region)
        reportMisuse("region '{}' began, but the program exits without its end",
                     nameOf(*scope.descriptor));
}

} // namespace tickwood::runtime::api
