#pragma once

#include "runtime/tree/thread_record.h"

#include <span>

// What the hooks and sources tell the trace. Each function does nothing unless TICKWOOD_TRACE is
// set. Those that take a record are for the thread that runs on it.

namespace tickwood::runtime::tracing {

/// The record's buffer, with room for an event; null if its calls are not traced.
Buffer *bufferForCall(ThreadRecord &record);

/// For the thread that owns the buffer, whether or not calls are traced. `now` may be left 0.
void recordIn(Buffer &buffer, trace::EventKind kind, std::span<const std::uint64_t> fields,
              Ticks now = 0);
void emit(ThreadRecord &record, trace::EventKind kind,
          std::initializer_list<std::uint64_t> fields = {}, Ticks now = 0);

void noteScope(ThreadRecord &record, const Routine &scope, bool begins, Ticks now);
void noteCountedOnly(ThreadRecord &record, const Routine &routine);

void setPaused(ThreadRecord &record, bool isPaused);
/// Ends all that the timeline has open on the record, and begins what is open at `position`.
void restate(ThreadRecord &record, const ThreadPosition &position);
/// After a jump, which may have come from a signal handler that had interrupted the writing of an
/// event, or a hook.
void recoverFromJump(ThreadRecord &record, const ThreadPosition &position, bool leftHook);

} // namespace tickwood::runtime::tracing
