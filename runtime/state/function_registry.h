#pragma once

#include "common/filter/filter.h"
#include "common/model/profile.h"
#include "runtime/tree/live_path.h"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>

namespace tickwood::runtime {

inline constexpr std::string_view pausedName = "[paused]";

/// Whether the API's `name` means this function.
bool isNamed(const Function &function, std::string_view name);

/// The functions of this process, and their routines. Both outlast dlclose and dlopen.
class FunctionRegistry {
public:
  using Records = std::span<const abi::FunctionRecord>;

  FunctionRegistry();

  /// Before any function is called.
  void useRunFilter(Filter filter) { runFilter = std::move(filter); }

  /// Sets the descriptor's key. Keys follow the order of first calls, so the callees of a body tend
  /// to be neighbours and fit a short strip. `code` is an address in the body, or 0.
  const Routine &bodyOf(abi::Descriptor &descriptor, std::uintptr_t code);
  /// That of a region, stage or pause.
  const Routine &scopeNamed(FunctionKind kind, std::string_view name);

  /// Each returns the copies that it has switched.
  std::vector<const Routine *> setEventActive(std::string_view name, bool isActive);
  std::vector<const Routine *> setClassActive(std::string_view name, bool isActive);

  void load(Records records, const LoadedObject &object) { loaded.push_back({records, object}); }
  /// Copies the names, which are about to be unmapped.
  void unload(Records records);

  /// Empty outside any stage.
  [[nodiscard]] std::string stageOf(const LivePath *path) const;
  [[nodiscard]] const FunctionTable &inUse() const { return used; }

  /// The functions in use, then all others.
  [[nodiscard]] FunctionTable all() const;

  [[nodiscard]] std::vector<std::string> unmatchedRunRules(const FunctionTable &functions) const;
  /// The stages that the run filter gives only to folded functions.
  [[nodiscard]] std::vector<std::string> idleRunStages(const FunctionTable &functions) const;

private:
  using Names = std::set<std::string, std::less<>>;

  struct Loaded {
    Records records;
    LoadedObject object;
  };

  /// What the filters say of a function in use.
  struct Verdict {
    bool isFilteredOut = false;
    bool isLandmark = false;
    Routine *copy = nullptr;
    Routine *scope = nullptr;
  };

  /// A body's calls go to another routine while it is off, since cells count by routine.
  struct Variants {
    Routine *on = nullptr;
    Routine *off = nullptr;
  };

  struct Binding {
    abi::Descriptor *descriptor;
    Variants *variants;
  };

  FunctionIndex use(Function function, std::uint8_t flags);
  FunctionIndex use(const abi::FunctionRecord &record);
  Routine &addRoutine(Routine::Kind kind, FunctionIndex function);
  const Routine &copyOf(const abi::FunctionRecord &record);
  BodyLayout readLayout(const abi::Layout *layout);
  [[nodiscard]] bool isOff(FunctionIndex index) const;
  void setKey(const Binding &binding);
  std::vector<const Routine *> setActive(Names &inactive, std::string_view name, bool isActive);

  FunctionTable used;
  std::deque<Verdict> verdicts; ///< For each of `used`.
  std::unordered_map<const abi::FunctionRecord *, FunctionIndex> usedRecords;
  FunctionTable unloaded;
  std::vector<Loaded> loaded;
  std::deque<Routine> routines;
  std::vector<const Routine *> bodies; ///< By key.
  /// By function and a hash of the layout.
  std::map<std::pair<FunctionIndex, std::uint64_t>, Variants> variants;
  std::vector<Binding> bindings;
  std::optional<Filter> runFilter;
  Names inactiveEvents;
  Names inactiveClasses;
};

} // namespace tickwood::runtime
