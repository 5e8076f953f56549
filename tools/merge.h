#pragma once

#include <string>
#include <vector>

namespace tickwood {

struct MergeOptions {
  std::vector<std::string> files;
  std::string output;
};

/// Throws Error.
void runMerge(const MergeOptions &options);

} // namespace tickwood
