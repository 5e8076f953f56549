#pragma once

#include "common/abi/function.h"

#include <cstdint>
#include <string_view>

// Scopes that the program names through another library. Those end by a key and not by their name,
// and each library's nest apart from the others'. Any thread may call these.

namespace tickwood::runtime::labels {

/// The address of what the label belongs to, such as a domain, or a value of `uniqueKey`.
using Key = std::uint64_t;

Key uniqueKey();

/// One with an empty name has no row. Returns how many were open under that key.
int begin(Key key, FunctionKind kind, std::string_view name);

/// Ends this thread's innermost label of that key. Returns how many stay open, or -1 if none was.
int end(Key key);

/// For a unique key. If another thread began the label, it ends with that thread's next one.
void endOnAnyThread(Key key);

} // namespace tickwood::runtime::labels
