#pragma once

#include "runtime/tree/thread_record.h"

namespace tickwood::runtime {

/// Estimates the seconds that the record's calls have spent in hooks, given the cost of timing one.
/// Time inside a RuntimeScope is measured instead.
double costOfHooks(ThreadRecord &record, double timedCallCost);

} // namespace tickwood::runtime
