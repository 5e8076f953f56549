#pragma once

#include "runtime/tree/thread_record.h"

// Decides which paths are timed. Every path starts timed. While timing costs a thread more than its
// budget, paths whose calls prove short become counted-only, and the sampler estimates their time.

namespace tickwood::runtime {

/// For an entry that has used up `path.untilReview`.
void review(ThreadRecord &record, LivePath &caller, LivePath &path);

/// Looks at every thread once. `interval` has passed since the last look. Needs Process::mutex.
void sampleThreads(Ticks interval);

/// The seconds until the sampler should look again, when it has been at work for `seconds`.
double samplingInterval(double seconds);

} // namespace tickwood::runtime
