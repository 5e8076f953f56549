#pragma once

// Which functions of two runs are the same, although the source was edited or built elsewhere.

#include "common/model/profile.h"

namespace tickwood {

struct Matching {
  /// Each function of either run once, as the later run spells it.
  FunctionTable functions;
  /// For each function of that run, its index in `functions`.
  std::vector<FunctionIndex> before;
  std::vector<FunctionIndex> after;
};

Matching matchFunctions(const Profile &before, const Profile &after);

} // namespace tickwood
