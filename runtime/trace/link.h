#pragma once

#include "common/format/trace_codec.h"
#include "runtime/state/job_link.h"

#include <initializer_list>
#include <span>

// How the MPI and MPE libraries reach the recorder. Any thread may call these, and they do nothing
// while nothing is being recorded.

extern "C" {
#pragma GCC visibility push(default)

/// Adds an event to the calling thread. `ticks` is 0 for the present.
void tickwood_trace_event(tickwood::trace::EventKind kind, std::span<const std::uint64_t> fields,
                          std::uint64_t ticks = 0);
std::uint64_t tickwood_trace_now();

void tickwood_trace_define(tickwood::trace::Definition::Kind kind,
                           std::span<const std::uint64_t> numbers,
                           std::initializer_list<const char *> texts = {});

/// Starts recording for MPE, unless TICKWOOD_TRACE has: then no call is recorded.
void tickwood_trace_start();

// These are collective.

/// Gives the ranks one directory, and compares their clocks.
void tickwood_trace_join(const TickwoodTransport *transport);

/// Has rank 0 join all the ranks' files into the file `name`. Returns whether it could.
bool tickwood_trace_merge(const TickwoodTransport *transport, const char *name);

#pragma GCC visibility pop
} // extern "C"
