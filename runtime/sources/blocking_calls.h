#pragma once

#include "runtime/os/redirection.h"

// Times the calls of the C library that may block, whoever makes them. File input and output gets
// rows, with bytes. Other waiting counts towards its caller, even if that is only counted.

namespace tickwood::runtime {

void addBlockingRedirections(Redirections &redirections);

/// For syscall(SYS_futex, ...), with the arguments that follow the number.
long timedFutex(long word, long operation, long c, long d, long e, long f);

} // namespace tickwood::runtime
