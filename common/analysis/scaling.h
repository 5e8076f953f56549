#pragma once

// How one program's time changes with its number of ranks or threads, apart from how it is shown.

#include "common/model/profile.h"

#include <optional>

namespace tickwood {

/// Strong scaling keeps the problem. Weak scaling grows it with the workers.
enum class ScalingMode : bool { Strong, Weak };

/// Below this efficiency, a run or function has stopped scaling.
inline constexpr double scalingLimit = 0.75;

struct ScalingInput {
  std::string file;
  Profile profile;
  std::optional<std::uint64_t> workers; ///< By default its threads, summed over ranks.
};

struct ScalingRun {
  std::string file;
  std::string command;
  std::uint32_t ranks = 0;
  std::uint64_t threads = 0;
  std::uint64_t workers = 0;
  double wallTime = 0;
  // Against the smallest run.
  double speedup = 0; ///< In weak scaling, times the growth of the problem.
  double efficiency = 0;
};

struct FunctionScaling {
  FunctionIndex function = noFunction;
  /// By run: its self time on the thread that spends longest in it, as the wall clock feels that.
  std::vector<double> self;
  std::vector<double> ideal; ///< What perfect scaling from the smallest run would give.
  /// The workers from which on it scales badly. Only if that costs the largest run much.
  std::optional<std::uint64_t> stopsAt;

  [[nodiscard]] double lost() const { return self.back() - ideal.back(); }
};

struct Scaling {
  ScalingMode mode = ScalingMode::Strong;
  std::string unit;                        ///< What a worker is: "rank", "thread" or "worker".
  std::vector<ScalingRun> runs;            ///< By rising workers; of equal ones, only the fastest.
  FunctionTable functions;                 ///< Those of the largest run.
  std::vector<FunctionScaling> byFunction; ///< Those with time in it, by falling loss.
  std::vector<std::string> notes;          ///< Sentences on what may mislead.
};

/// Throws Error unless the inputs are whole runs of one program, in at least two sizes.
Scaling studyScaling(std::vector<ScalingInput> inputs, ScalingMode mode);

} // namespace tickwood
