#pragma once

#include "runtime/track.h"

// Decides which nodes are timed. Every node starts timed. While timing costs a thread more than its
// budget, nodes whose calls prove short become counted-only, and the sampler estimates their time.

namespace tickwood::runtime {

/// For an entry that has used up `node.untilReview`.
void review(Track &track, Node &caller, Node &node);

/// Looks at every thread once. `interval` has passed since the last look. Needs Process::mutex.
void sampleThreads(Ticks interval);

/// The seconds until the sampler should look again, when it has been at work for `seconds`.
double samplingInterval(double seconds);

} // namespace tickwood::runtime
