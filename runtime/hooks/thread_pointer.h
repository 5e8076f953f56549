#pragma once

namespace tickwood::runtime {

/// A thread pointer for code that runs without the C library's own: it has errno, and a ThreadState
/// that ignores hooks.
void *makeThreadPointer();

} // namespace tickwood::runtime
