#pragma once

#include "common/model/profile.h"
#include "runtime/sampling/samples.h"

#include <functional>

namespace tickwood::runtime {

/// Adds the Spot of a sample's place to the profile, and returns its id; 0 if nothing is known of
/// it.
using SpotOf = std::function<std::uint64_t(const Samples::Place &)>;

/// Turns one record into a call tree, whose samples are not resolved yet. Needs Process::mutex.
CallTree readRecord(ThreadRecord &record, double secondsPerTick, const SpotOf &spotOf);

} // namespace tickwood::runtime
