#pragma once

// Cuts a profile down before it is reported, so that no format needs to know how.

#include "common/model/profile.h"

#include <optional>

namespace tickwood {

/// What is empty keeps all.
struct Scope {
  std::vector<std::uint32_t> ranks;
  std::vector<std::uint32_t> threads;
  std::optional<std::string> stage;
  std::vector<FunctionIndex> subtrees; ///< Their outermost calls become the outermost paths.
};

/// Keeps what is in `scope`, and folds hidden functions into their callers.
/// Throws Error if the scope names a rank, thread or stage that the profile lacks, or needs
/// detail that it lacks.
void narrow(Profile &profile, const Scope &scope);

/// Whether `narrow` folds it into its callers. A stage would be lost with the function that opens
/// it.
inline bool isLeftOut(const Function &function) {
  return function.hidden && function.stage.empty();
}

/// Folds into their callers the paths below `maxDepth` levels, and those that weigh less than
/// `minShare` of the whole. Outermost paths stay. Throws Error if the profile has only totals.
void prune(Profile &profile, unsigned maxDepth, double minShare);

} // namespace tickwood
