#include "runtime/sources/labels.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/sources/api.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <ranges>

namespace tickwood::runtime::labels {
namespace {

struct OpenLabels : RecordPart {
  static constexpr Slot slot = Slot::Labels;

  struct Label {
    Key key;
    const Routine *scope; ///< Null if it has no row.
  };

  std::vector<Label> stack;
  std::uint64_t strayEndsSeen = 0;

  [[nodiscard]] int count(Key key) const {
    return static_cast<int>(std::ranges::count(stack, key, &Label::key));
  }

  bool close(Key key) {
    const auto found = std::ranges::find(stack | std::views::reverse, key, &Label::key);
    if (found == stack.rend())
      return false;
    if (found->scope != nullptr)
      api::endInnermostScope(*found->scope);
    stack.erase(std::next(found).base());
    return true;
  }
};

// The key of a range holds this bit, which no address has, then its function, and a serial number.
constexpr Key rangeBit = Key{1} << 63;
constexpr unsigned serialBits = 32;

/// What was ended on a thread that did not begin it. Needs Process::mutex.
struct StrayEnds {
  std::set<Key> unclosed;
  std::set<FunctionIndex> functions;
};

StrayEnds &strayEnds() {
  static auto *ends = new StrayEnds;
  return *ends;
}

constinit std::atomic<std::uint64_t> strayEndCount = 0;

void noteStrayEnd(Process &state, Key key) {
  const FunctionTable &functions = state.functions.inUse();
  const FunctionIndex index = (key ^ rangeBit) >> serialBits;
  if (index >= functions.size())
    return;
  strayEnds().unclosed.insert(key);
  ++strayEndCount;
  // A later definition makes points of its slices in a trace.
  if (functions[index].kind == FunctionKind::Region && strayEnds().functions.insert(index).second)
    notify(&Observer::functionAdded, index, functions[index], /*isMark=*/true);
}

OpenLabels &openLabels() {
  catchUp();
  return currentRecord().part<OpenLabels>();
}

CallTree withCountsOnly(const CallTree &tree, const std::set<FunctionIndex> &functions) {
  CallTree result;
  remap(tree, [&](PathIndex path, PathIndex caller) {
    const auto &[parent, function, metrics] = tree[path];
    if (!functions.contains(function))
      return Destination{result, caller, function};
    if (metrics.calls > 0)
      result.add(caller, function, {.calls = metrics.calls, .timed{.count = metrics.calls}});
    return Destination{result, caller, noFunction};
  });
  return result;
}

struct RangesAcrossThreads final : Observer {
  void collect(Profile &profile) override {
    const std::set<FunctionIndex> &functions = strayEnds().functions;
    if (functions.empty())
      return;
    for (ThreadDetail &thread : profile.processes.front().threads)
      thread.tree = withCountsOnly(thread.tree, functions);
    for (const FunctionIndex function : functions)
      profile.run.addNote(
          fmt::format("The range {} begins on one thread and ends on another, so it has a count "
                      "and no time.",
                      profile.functions[function].name));
  }
};

} // namespace

void catchUp() {
  const ThreadRecord *record = tickwood_thread.record();
  auto *open = record != nullptr ? record->partIfAny<OpenLabels>() : nullptr;
  const std::uint64_t count = strayEndCount;
  if (open == nullptr || std::exchange(open->strayEndsSeen, count) == count)
    return;
  for (std::size_t index = open->stack.size(); index-- > 0;) {
    const Key key = open->stack[index].key;
    bool hasEnded = false;
    withProcess([&](Process & /*state*/) { hasEnded = strayEnds().unclosed.erase(key) != 0; });
    if (hasEnded)
      open->close(key);
  }
}

int begin(Key key, FunctionKind kind, std::string_view name) {
  int depth = 0;
  unlessInRuntime([&] {
    OpenLabels &open = openLabels();
    depth = open.count(key);
    ThreadRecord &record = currentRecord();
    const Routine *scope = name.empty() ? nullptr : &api::scopeNamed(record, kind, name);
    if (scope != nullptr)
      beginScope(record, *scope);
    push(open.stack, {key, scope});
  });
  return depth;
}

int end(Key key) {
  int depth = -1;
  unlessInRuntime([&] {
    if (OpenLabels &open = openLabels(); open.close(key))
      depth = open.count(key);
  });
  return depth;
}

Key beginRange(std::string_view name) {
  static constinit std::atomic<std::uint32_t> serial = 0;
  Key function = unnamedFunction;
  if (!name.empty())
    unlessInRuntime(
        [&] { function = api::scopeNamed(currentRecord(), FunctionKind::Region, name).function; });
  const Key key = rangeBit | (function << serialBits) | ++serial;
  begin(key, FunctionKind::Region, name);
  return key;
}

void endRange(Key key) {
  if (end(key) < 0)
    withProcess([=](Process &state) { noteStrayEnd(state, key); });
}

Observer &rangesAcrossThreads() {
  static constinit RangesAcrossThreads instance;
  return instance;
}

} // namespace tickwood::runtime::labels
