#pragma once

#include "runtime/tree/thread_record.h"

// The hooks' rare cases: a new thread, body or path, a review, the end of a lap, and frames that a
// jump or a scope has left open.

namespace tickwood::runtime {

// These need a RuntimeScope, unless an exit only settles scopes. `stack` is the program's stack
// pointer.

Token fullEnter(abi::Descriptor &descriptor, std::uintptr_t code, std::uintptr_t stack);
void fullExit(Token token);
void fullEnterCopy(Site &site, std::uintptr_t stack);
void fullLeaveCopy(Site &site);

/// The calling thread's record, which it gets now if it has none. Afterwards the cursor names a
/// path.
ThreadRecord &currentRecord();
/// The path at the cursor; null if the thread has no record.
LivePath *currentPath();

} // namespace tickwood::runtime
