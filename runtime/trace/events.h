#pragma once

#include "runtime/trace/buffer.h"
#include "runtime/track.h"

#include <span>

// What the rest of the runtime tells the timeline. Each function does nothing unless TICKWOOD_TRACE
// is set. Those that take a track are for the thread that runs on it.

namespace tickwood::runtime::timeline {

/// hook_entry.S reads it.
extern "C" [[gnu::visibility("hidden")]] bool tickwood_traces_calls;

/// As the process starts.
void startTracingCalls();

/// For a new track; null if calls are not traced.
Buffer *bufferFor(std::uint32_t threadNumber);

void defineFunction(Key key, const Function &function, bool isMark);
void defineObjectType(const ObjectType &type);

/// The track's buffer, with room for an event; null if its calls are not traced.
Buffer *bufferForCall(Track &track);

/// For the thread that owns the buffer, whether or not calls are traced. `now` may be left 0.
void recordIn(Buffer &buffer, trace::EventKind kind, std::span<const std::uint64_t> fields,
              Ticks now = 0);

void noteScope(Track &track, Key key, bool begins, Ticks now);
void noteCountedOnly(Track &track, Key key);
void noteObject(Track &track, const ObjectType &type, bool isCreated, std::int64_t live);

/// For a track whose thread or fiber has ended.
void noteEnd(Track &track);

void setPaused(Track &track, bool isPaused);
/// Ends all that the timeline has open on the track, and begins what is open at `position`.
void restate(Track &track, const Position &position);
/// After a jump, which may have come from a signal handler that had interrupted the writing of an
/// event, or a hook.
void recoverFromJump(Track &track, const Position &position, bool leftHook);

} // namespace tickwood::runtime::timeline
