#include "runtime/sources/labels.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/sources/api.h"
#include "runtime/state/process.h"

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

constinit std::atomic<std::uint64_t> strayEndCount = 0;

/// The keys that were ended on a thread that did not begin them. Needs Process::mutex.
std::set<Key> &strayEnds() {
  static auto *keys = new std::set<Key>;
  return *keys;
}

OpenLabels &openLabels() {
  auto &open = currentRecord().part<OpenLabels>();
  if (const std::uint64_t count = strayEndCount; std::exchange(open.strayEndsSeen, count) != count)
    for (std::size_t index = open.stack.size(); index-- > 0;) {
      const Key key = open.stack[index].key;
      bool hasEnded = false;
      withProcess([&](Process & /*state*/) { hasEnded = strayEnds().erase(key) != 0; });
      if (hasEnded)
        open.close(key);
    }
  return open;
}

} // namespace

Key uniqueKey() {
  // No address has this bit.
  static constinit std::atomic<Key> next = Key{1} << 63;
  return ++next;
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

void endOnAnyThread(Key key) {
  if (end(key) < 0)
    withProcess([&](Process & /*state*/) {
      strayEnds().insert(key);
      ++strayEndCount;
    });
}

} // namespace tickwood::runtime::labels
