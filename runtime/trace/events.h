#pragma once

#include "runtime/trace/buffer.h"
#include "runtime/tree/thread_record.h"

#include <span>

// What the rest of the runtime tells the timeline. Each function does nothing unless TICKWOOD_TRACE
// is set. Those that take a record are for the thread that runs on it.

namespace tickwood::runtime::tracing {

/// hook_entry.S reads it.
extern "C" [[gnu::visibility("hidden")]] bool tickwood_traces_calls;

/// As the process starts.
void startTracingCalls();

/// For a new record; null if calls are not traced.
Buffer *bufferFor(std::uint32_t threadNumber);

void defineFunction(Key key, const Function &function, bool isMark);
void defineObjectType(const ObjectType &type);

/// The record's buffer, with room for an event; null if its calls are not traced.
Buffer *bufferForCall(ThreadRecord &record);

/// For the thread that owns the buffer, whether or not calls are traced. `now` may be left 0.
void recordIn(Buffer &buffer, trace::EventKind kind, std::span<const std::uint64_t> fields,
              Ticks now = 0);

void noteScope(ThreadRecord &record, Key key, bool begins, Ticks now);
void noteCountedOnly(ThreadRecord &record, Key key);
void noteObject(ThreadRecord &record, const ObjectType &type, bool isCreated, std::int64_t live);

/// For a record whose thread or fiber has ended.
void noteEnd(ThreadRecord &record);

void setPaused(ThreadRecord &record, bool isPaused);
/// Ends all that the timeline has open on the record, and begins what is open at `position`.
void restate(ThreadRecord &record, const ThreadPosition &position);
/// After a jump, which may have come from a signal handler that had interrupted the writing of an
/// event, or a hook.
void recoverFromJump(ThreadRecord &record, const ThreadPosition &position, bool leftHook);

} // namespace tickwood::runtime::tracing
