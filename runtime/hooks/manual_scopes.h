#pragma once

#include "runtime/tree/thread_record.h"

// Regions, stages and pauses that the program opens by hand. Each is a path on the call path, like
// a function, but may outlive the function that began it, or end in one that began later:
//
//   main - start - [Solve]     start() begins the scope and returns, so the cursor moves to
//   main - [Solve] - finish    finish() ends it, so the cursor moves to
//   main - finish
//
// Frames of functions stay as they are, since their tokens name them. An overlay frame on top takes
// the time for the path where the cursor really is, and makes the function's exit take the full
// hook.

namespace tickwood::runtime {

/// `key` is `offKey` for a scope that is inactive, which is then only remembered.
void beginScope(ThreadRecord &record, const abi::Descriptor &descriptor, Key key);

/// Ends `record.scopes[index]`.
void endScope(ThreadRecord &record, std::size_t index);

/// Moves the cursor to the path that is `path`'s with just the scopes that are open now.
void settleInScopes(ThreadRecord &record, LivePath &path);

} // namespace tickwood::runtime
