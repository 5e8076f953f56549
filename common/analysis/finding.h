#pragma once

#include "common/model/call_tree.h"

#include <string>

namespace tickwood {

/// A sentence, with a gap for the name of `function` if there is one.
struct Finding {
  std::string before;
  FunctionIndex function = noFunction;
  std::string after;
  bool isWarning = false;
};

} // namespace tickwood
