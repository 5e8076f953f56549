#include "runtime/sources/api.h"

#include "common/text/text.h"
#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/os/streams.h"
#include "runtime/state/process.h"
#include "runtime/tree/copy_counts.h"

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

/// Saves a thread from asking the registry each time.
struct ScopeNames : RecordPart {
  static constexpr Slot slot = Slot::ScopeNames;

  std::map<FunctionKind, std::map<std::string, const Routine *, std::less<>>> routines;
};

void begin(FunctionKind kind, std::string_view name) {
  ThreadRecord &record = currentRecord();
  beginScope(record, scopeNamed(record, kind, name));
}

/// The index of the innermost open scope that matches.
std::optional<std::size_t> findOpen(const ThreadRecord &record, const auto &matches) {
  for (std::size_t index = record.scopes.size(); index-- > 0;)
    if (matches(*record.scopes[index].routine))
      return index;
  return std::nullopt;
}

auto ofKind(FunctionKind kind) {
  return [kind](const Routine &scope) { return scope.functionKind == kind; };
}

/// Returns whether there was one to end.
bool endInnermost(const auto &matches) {
  ThreadRecord &record = currentRecord();
  const std::optional<std::size_t> index = findOpen(record, matches);
  if (index)
    endScope(record, *index);
  return index.has_value();
}

std::string nameOf(const Routine &scope) {
  const std::lock_guard lock(process().mutex);
  return process().functions.inUse()[scope.function].name;
}

/// Needs Process::mutex.
void noteSwitched(Process &state, const std::vector<const Routine *> &copies) {
  if (copies.empty())
    return;
  for (ThreadRecord *record : state.records.all()) {
    auto &ignored = record->part<IgnoredCalls>().calls;
    const std::lock_guard lock(record->tree.mutex);
    forEachCopyCount(
        record->tree, [&](CopyPlace place, abi::Quantity quantity, std::int64_t calls) {
          if (quantity == abi::Quantity::Calls && std::ranges::count(copies, &place.routine()) != 0)
            ignored[place] += place.routine().isOff ? -calls : calls;
        });
  }
}

} // namespace

const Routine &scopeNamed(ThreadRecord &record, FunctionKind kind, std::string_view name) {
  auto &routines = record.part<ScopeNames>().routines;
  if (const auto ofKind = routines.find(kind); ofKind != routines.end())
    if (const auto known = ofKind->second.find(name); known != ofKind->second.end())
      return *known->second;
  const RuntimeScope scope;
  const std::lock_guard lock(process().mutex);
  return *(routines[kind][std::string(name)] = &process().functions.scopeNamed(kind, name));
}

void endInnermostScope(const Routine &scope) {
  endInnermost([&](const Routine &open) { return &open == &scope; });
}

void beginRegion(std::string_view name) { begin(FunctionKind::Region, name); }

void endRegion(std::string_view name) {
  ThreadRecord &record = currentRecord();
  const Routine &region = scopeNamed(record, FunctionKind::Region, name);
  const std::optional<std::size_t> index = findOpen(record, ofKind(FunctionKind::Region));
  const Routine *innermost = index ? record.scopes[*index].routine : nullptr;
  const bool wasOpen = endInnermost([&](const Routine &open) { return &open == &region; });
  if (innermost == &region)
    return;
  const RuntimeScope scope;
  if (innermost == nullptr)
    reportMisuse("region '{}' ends, but no region is open on this thread", name);
  else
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
  withProcess(
      [&](Process &state) { noteSwitched(state, state.functions.setEventActive(name, isActive)); });
}

void setClassActive(std::string_view name, bool isActive) {
  withProcess(
      [&](Process &state) { noteSwitched(state, state.functions.setClassActive(name, isActive)); });
}

void reportOpenRegions() {
  if (const ThreadRecord *record = tickwood_thread.record())
    for (const OpenScope &scope : record->scopes)
      if (scope.routine->functionKind == FunctionKind::Region)
        reportMisuse("region '{}' began, but the program exits without its end",
                     nameOf(*scope.routine));
}

} // namespace tickwood::runtime::api
