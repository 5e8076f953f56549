#pragma once

#include "common/model/blame.h"
#include "runtime/hooks/library_calls.h"
#include "runtime/state/job_link.h"

// Tells waiting from transfer in MPI calls, and finds the ranks and paths that caused it.

namespace tickwood::runtime {

class Observer;

/// How an MPI call can wait.
enum class Waits : std::uint8_t {
  Never,
  AsPoll,
  AsMessage,    ///< A blocking send or receive.
  AsCompletion, ///< For what earlier calls have started.
  AsCollective,
};

/// A call that was timed, and has returned.
struct EndedCall {
  LivePath *path = nullptr; ///< Null if it was only counted.
  Ticks start = 0;
  Ticks end = 0;
};

/// `endCall`, which also says what the hooks measured.
inline EndedCall endTimedCall(Token token) {
  const TimedFrame &frame = *tickwood_thread.position.top;
  LivePath *path =
      token - abi::timedBit == reinterpret_cast<Token>(&frame) ? frame.path.get() : nullptr;
  const Ticks start = frame.start;
  const Ticks before = path != nullptr ? path->timed.total.get() : 0;
  endCall(token);
  return path != nullptr ? EndedCall{path, start, start + (path->timed.total - before)}
                         : EndedCall();
}

extern "C" {
#pragma GCC visibility push(default)

/// `peer` is the one rank of MPI_COMM_WORLD that the call depended on, if there was just one.
void tickwood_mpi_waited(const EndedCall &call, Waits how, std::uint64_t bytes, blame::Member peer);

// These are collective: at the end of MPI_Init, and at the start of MPI_Finalize.
void tickwood_waits_start(const TickwoodTransport *transport);
void tickwood_waits_settle(const TickwoodTransport *transport);

#pragma GCC visibility pop
} // extern "C"

Observer &rankWaits();

} // namespace tickwood::runtime
