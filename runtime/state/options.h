#pragma once

#include "common/model/profile.h"

#include <string>

namespace tickwood::runtime {

/// The TICKWOOD_ variables. docs/running.md describes them.
struct Options {
  std::string output;
  std::string runFilter;
  std::string summary = "stderr";
  Timing timing = Timing::Adaptive;
  bool allowCounter = true;
  std::uint64_t maxPaths = 1'000'000;
  /// Seconds until the first snapshot, and at least between two; 0 for none.
  std::uint64_t snapshotInterval = 10;
  bool trace = false;
  /// Bytes for the whole job; 0 for the default.
  std::uint64_t traceLimit = 0;
};

/// Returns a warning for each variable that is unknown or has a bad value.
std::vector<std::string> parseOptions(const char *const *environment, Options &options);

/// This process's, once it has started.
const Options &options();

} // namespace tickwood::runtime
