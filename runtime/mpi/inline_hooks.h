#pragma once

#include "runtime/library_calls.h"
#include "runtime/track.h"

// The common cases of runtime/library_calls.h, without the call into the core library.

namespace tickwood::mpi {

using runtime::tickwood_thread;

/// What the plugin emits for a function; see common/abi.h.
inline runtime::Token beginCall(abi::Descriptor &descriptor) {
  runtime::Row *caller = tickwood_thread.position.cursor;
  volatile auto &cell = *reinterpret_cast<abi::Cell *>(
      reinterpret_cast<char *>(caller) + __atomic_load_n(&descriptor.cellOffset, __ATOMIC_RELAXED));
  if (cell.row != caller)
    return runtime::tickwood_call_begin(descriptor);
  tickwood_thread.position.cursor = static_cast<runtime::Row *>(cell.calleesRow);
  runtime::signalFence();
  cell.calls = cell.calls + 1;
  return reinterpret_cast<runtime::Token>(caller);
}

inline void endCall(runtime::Token token) {
  if ((token & abi::timedBit) != 0)
    runtime::tickwood_call_end(token);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    tickwood_thread.position.cursor = reinterpret_cast<runtime::Row *>(token);
}

inline void addTo(Counter counter, std::uint64_t amount) {
  const runtime::Node *node = tickwood_thread.position.cursor->node;
  if (node != nullptr && node->counters != nullptr)
    (*node->counters)[static_cast<std::size_t>(counter)] += amount;
  else
    runtime::tickwood_count(counter, amount);
}

inline void addSend(int worldRank, std::uint64_t bytes) {
  if (runtime::Track *track = tickwood_thread.track()) {
    if (const auto peer = track->sends.find(worldRank); peer != track->sends.end()) {
      addTo(Counter::Sends, 1);
      addTo(Counter::SentBytes, bytes);
      peer->second.messages += 1;
      peer->second.bytes += bytes;
      return;
    }
  }
  runtime::tickwood_count_send(worldRank, bytes);
}

} // namespace tickwood::mpi
