#pragma once

#include "common/model/profile.h"
#include "runtime/sampling/samples.h"

#include <functional>

namespace tickwood::runtime {

/// Adds the Spot of a sample's place to the profile, and returns its id; 0 if nothing is known of
/// it.
using SpotOf = std::function<std::uint64_t(const Samples::Place &)>;

struct RecordReading {
  CallTree tree;
  /// Of bodies, and of the counters in them.
  std::uint64_t entries = 0;
  std::uint64_t increments = 0;
  std::uint64_t timedCalls = 0;
};

/// Turns one record into a call tree, whose samples are not resolved yet. Needs Process::mutex.
RecordReading readRecord(ThreadRecord &record, double secondsPerTick, const SpotOf &spotOf);

} // namespace tickwood::runtime
