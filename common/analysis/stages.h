#pragma once

// A path belongs to the stage of the nearest function on it that opens one, itself included.

#include "common/analysis/queries.h"

#include <string_view>

namespace tickwood {

using StageIndex = std::uint32_t;

inline constexpr StageIndex mainStage = 0; ///< Holds the work outside any other.

/// The stages that the functions of a profile open.
class StageTable {
public:
  explicit StageTable(const FunctionTable &functions);

  /// By StageIndex.
  [[nodiscard]] const std::vector<std::string> &names() const { return list; }
  [[nodiscard]] bool opensStage(FunctionIndex function) const { return opened[function] != none; }

  /// The stage of each path of `tree`.
  [[nodiscard]] std::vector<StageIndex> pathStages(const CallTree &tree) const;

  /// A tree for each stage, without the stages nested in it. The paths that enter a stage are the
  /// outermost of its tree.
  [[nodiscard]] std::vector<CallTree> split(const CallTree &tree) const;

private:
  static constexpr StageIndex none = std::numeric_limits<StageIndex>::max();

  std::vector<std::string> list{std::string(mainStageName)};
  std::vector<StageIndex> opened; ///< By function.
};

/// No figure of a stage, or of a function in it, includes nested stages.
struct StageStatistics {
  StageIndex stage = mainStage;
  std::string name;
  std::uint64_t calls = 0; ///< Of the functions that open it.
  Time total;
  Counters counters;
  std::vector<FunctionStatistics> functions;
};

/// The stages that some path of `tree` is in, in order of first appearance.
std::vector<StageStatistics> stageStatistics(const StageTable &stages, const CallTree &tree);

/// The class of an event: from a rule, or else its namespace, C++ class or module. May be empty.
std::string classOf(const Function &function);

} // namespace tickwood
