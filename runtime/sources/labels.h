#pragma once

#include "runtime/state/observer.h"

#include <cstdint>
#include <string_view>

// Scopes that the program names through another library. Those end by a key and not by their name,
// and each library's nest apart from the others'. Any thread may call these.

namespace tickwood::runtime::labels {

/// The address of what the label belongs to, such as a domain, or a value of `beginRange`.
using Key = std::uint64_t;

/// One with an empty name has no row. Returns how many were open under that key.
int begin(Key key, FunctionKind kind, std::string_view name);

/// Ends this thread's innermost label of that key. Returns how many stay open, or -1 if none was.
int end(Key key);

// A range may end on another thread. Its time is then no thread's, so the ranges of that name keep
// only their count, and leave their time and callees to their callers.
Key beginRange(std::string_view name);
void endRange(Key key);

/// Closes the calling thread's ranges that others have ended.
void catchUp();

Observer &rangesAcrossThreads();

} // namespace tickwood::runtime::labels
