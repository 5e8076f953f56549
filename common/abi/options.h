#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The TICKWOOD_ variables, for the launcher, the plugin and the runtime alike.

namespace tickwood {

/// The values are stored in profiles.
enum class Timing : std::uint8_t { Adaptive = 0, Exact = 1, Off = 2 };

/// options.cpp has the name, default and meaning of each.
struct Options {
  std::string filter;
  bool flops;
  bool heap;

  std::string output;
  std::string summary;
  Timing timing;
  std::string runFilter;
  bool trace;
  std::uint64_t traceLimit; ///< 0 leaves it to the recorder.
  std::uint64_t snapshotInterval;
  std::uint64_t maxPaths;
  bool allowCounter;
  bool mergesRanks;
  std::uint64_t preloadedFor; ///< 0 unless the runtime is preloaded.
};

enum class ReadWhen : std::uint8_t { Compiling, Running };

struct OptionInfo {
  std::string_view name;
  ReadWhen when;
  std::string_view byDefault;
  std::string_view expected;
  std::string_view help;
  /// Returns whether the value is good.
  bool (*read)(const std::string &value, Options &options);
};

std::span<const OptionInfo> allOptions();

/// Reads those that apply `when`; the others keep their defaults, as all do if `environment` is
/// null. Adds a warning for each bad value and, when running, for each unknown variable.
Options parseOptions(const char *const *environment, ReadWhen when,
                     std::vector<std::string> &warnings);

} // namespace tickwood
