#pragma once

#include "runtime/tree/thread_record.h"

namespace tickwood::runtime {

/// Closes the top frame, which is an overlay, and gives its block back the context that it had.
void closeOverlay(ThreadPosition &position, Ticks now);

/// Closes the timed frames inside `frame`, which an exception or a jump has passed over.
/// Returns whether there was an overlay among them.
bool closeFramesInside(ThreadPosition &position, const TimedFrame &frame);

/// Closes the frames of a vacant record, and gives it back. Needs Process::mutex.
void retire(ThreadRecord &record);

} // namespace tickwood::runtime
