#pragma once

#include "runtime/tree/thread_record.h"

// Decides which paths are timed. Every path starts timed. While timing costs a thread more than its
// budget, paths whose calls prove short become counted-only, and samples estimate their time.

namespace tickwood::runtime {

/// For an entry that has used up `path.untilReview`. Returns whether the path has just become
/// counted-only. Both need a RuntimeScope.
bool review(ThreadRecord &record, LivePath &path);

/// Tells of time that was found in a path. If its calls have become slow, they are timed again.
void noteTimeIn(ThreadRecord &record, LivePath &path, double seconds);

} // namespace tickwood::runtime
