#pragma once

#include "common/analysis/scaling.h"
#include "tools/report/formats.h"

namespace tickwood {

struct ScaleOptions {
  std::vector<std::string> files;
  std::vector<std::uint64_t> workers; ///< For each file, or empty.
  bool isWeak = false;
  std::string format = "text";
  std::string output;
  View view;
};

void writeScaling(const Scaling &scaling, const ScaleOptions &options, std::ostream &out);

/// Throws Error.
void runScale(ScaleOptions options);

} // namespace tickwood
