#pragma once

#include "common/model/metrics.h"

namespace tickwood {

/// A path whose calls were all timed.
inline Metrics timed(double self, std::uint64_t calls = 1, std::vector<double> counters = {}) {
  return {.calls = calls, .self = self, .timed = {.count = calls}, .counters{std::move(counters)}};
}

} // namespace tickwood
