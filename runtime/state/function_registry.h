#pragma once

#include "common/filter/filter.h"
#include "common/model/profile.h"
#include "runtime/tree/live_path.h"

#include <map>
#include <optional>
#include <set>
#include <span>

namespace tickwood::runtime {

/// The row that holds the call paths past the cap.
inline constexpr Key pastCapKey = 1;
/// Stands for every function that is switched off. Its paths are folded into their callers.
inline constexpr Key offKey = 2;
/// Its paths are dropped, with all below them.
inline constexpr Key pausedKey = 3;
inline constexpr std::string_view pausedName = "[paused]";

bool isPaused(const LivePath *path);

std::string_view nameOf(const abi::Descriptor &descriptor);

/// Whether the API's `name` means this function.
bool isNamed(const Function &function, std::string_view name);

/// The functions of this process. A function keeps its key across dlclose and dlopen.
class FunctionRegistry {
public:
  using Binary = std::span<abi::Descriptor>;

  FunctionRegistry();

  /// Before any function is called.
  void useRunFilter(Filter filter) { runFilter = std::move(filter); }

  /// Keys follow the order of first calls, so the callees of a function tend to be neighbours and
  /// fit a short row.
  Key keyOf(abi::Descriptor &descriptor);
  /// The descriptor of a region or stage, with its key set.
  abi::Descriptor &named(FunctionKind kind, std::string_view name);

  void setEventActive(std::string_view name, bool isActive);
  void setClassActive(std::string_view name, bool isActive);

  void load(Binary binary) { loaded.push_back(binary); }
  /// Copies the names, which are about to be unmapped.
  void unload(Binary binary);

  /// A mark, a stage or a function with arguments: the timeline wants its every call.
  [[nodiscard]] bool isLandmark(Key key) const { return landmarks.contains(key); }

  /// Empty outside any stage.
  [[nodiscard]] std::string stageOf(const LivePath *path) const;

  /// The functions that have keys, then all others.
  [[nodiscard]] FunctionTable all() const;
  /// Where a key's function is in `all()`.
  static FunctionIndex indexOf(Key key) { return key - 1; }

  [[nodiscard]] std::vector<std::string> unmatchedRunRules(const FunctionTable &functions) const;

private:
  using Names = std::set<std::string, std::less<>>;

  struct Binding {
    abi::Descriptor *descriptor;
    FunctionIndex function;
    bool isFilteredOut;
  };

  void setKey(const Binding &binding) const;
  void setActive(Names &inactive, std::string_view name, bool isActive);

  FunctionTable called;
  FunctionTable unloaded;
  std::vector<Binary> loaded;
  std::vector<Binding> bindings;
  std::map<std::pair<FunctionKind, std::string_view>, abi::Descriptor *> namedDescriptors;
  std::optional<Filter> runFilter;
  std::set<Key> landmarks;
  Names inactiveEvents;
  Names inactiveClasses;
};

} // namespace tickwood::runtime
