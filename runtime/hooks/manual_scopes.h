#pragma once

#include "runtime/tree/thread_record.h"

// Regions, stages and pauses that the program opens by hand. Each is a step of the call path, like
// a function, but may outlive the function that began it, or end in one that began later:
//
//   main - start - [Solve]     start() begins the scope and returns, so the cursor moves to
//   main - [Solve] - finish    finish() ends it, so the cursor moves to
//   main - finish
//
// Frames of bodies stay as they are, since their tokens name them. An overlay frame on top takes
// the time for the path where the cursor really is, and makes the body's exit take the full hook.
// The running body's block counts below that path for as long as the overlay is open.

namespace tickwood::runtime {

/// One that is switched off is only remembered. The cursor must name a path.
void beginScope(ThreadRecord &record, const Routine &scope);

/// Ends `record.scopes[index]`.
void endScope(ThreadRecord &record, std::size_t index);

/// Moves the cursor to the path that is like `path`, with just the scopes that are open now.
/// `block` is that of the running body, if the caller knows it.
void settleInScopes(ThreadRecord &record, LivePath &path, Block *block = nullptr);

} // namespace tickwood::runtime
