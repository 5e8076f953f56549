#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tickwood::trace {

struct ConvertOptions {
  std::string file;
  std::string format; ///< If empty, the output's extension chooses.
  std::string output;
  double from = 0;
  std::optional<double> to;
  std::vector<std::uint32_t> ranks;
};

/// Writes the timeline, and says on stderr what it lacks. Throws Error.
void convert(ConvertOptions options);

} // namespace tickwood::trace
