#pragma once

#include "runtime/hooks/library_calls.h"
#include "runtime/tree/thread_record.h"

// The common cases of runtime/hooks/library_calls.h, without the call into the core library.

namespace tickwood::mpi {

using runtime::tickwood_thread;

/// What the plugin emits for a function; see common/abi/abi.h.
inline runtime::Token beginCall(abi::Descriptor &descriptor) {
  runtime::Strip *caller = tickwood_thread.position.cursor;
  volatile auto &cell = *reinterpret_cast<abi::CallCell *>(
      reinterpret_cast<char *>(caller) + __atomic_load_n(&descriptor.cellOffset, __ATOMIC_RELAXED));
  if (cell.strip != caller)
    return runtime::tickwood_call_begin(descriptor);
  tickwood_thread.position.cursor = static_cast<runtime::Strip *>(cell.calleesStrip);
  runtime::signalFence();
  cell.calls = cell.calls + 1;
  return reinterpret_cast<runtime::Token>(caller);
}

inline void endCall(runtime::Token token) {
  if ((token & abi::timedBit) != 0)
    runtime::tickwood_call_end(token);
  else // NOLINTNEXTLINE(performance-no-int-to-ptr)
    tickwood_thread.position.cursor = reinterpret_cast<runtime::Strip *>(token);
}

inline void addTo(Counter counter, std::uint64_t amount) {
  const runtime::LivePath *path = tickwood_thread.position.cursor->path;
  if (path != nullptr && path->counters != nullptr)
    (*path->counters)[static_cast<std::size_t>(counter)] += amount;
  else
    runtime::tickwood_count(counter, amount);
}

inline void addSend(int worldRank, std::uint64_t bytes) {
  if (runtime::ThreadRecord *record = tickwood_thread.record()) {
    if (const auto peer = record->sends.find(worldRank); peer != record->sends.end()) {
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
