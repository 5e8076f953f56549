#include "runtime/hooks/library_calls.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/tree/thread_record.h"

#include <mutex>

namespace tickwood::runtime {

extern "C" {

Token tickwood_call_begin(abi::Descriptor &descriptor) {
  const Token token = quickEnter(descriptor, tickwood_thread.events);
  return token != 0 ? token : tickwood_full_enter(descriptor);
}

void tickwood_call_end(Token token) {
  if ((token & abi::timedBit) == 0 || quickExit(token, tickwood_thread.events) == 0)
    tickwood_full_exit(token);
}

void tickwood_count(Counter counter, std::uint64_t amount) {
  LivePath *path = tickwood_thread.position.cursor->path;
  if (path == nullptr || tickwood_thread.isInRuntime)
    return;
  if (path->counters == nullptr) {
    const RuntimeScope scope;
    TimerTree &tree = tickwood_thread.record()->tree;
    const std::lock_guard lock(tree.mutex);
    path->counters = &tree.allocate<PathCounters>();
  }
  Relaxed<std::uint64_t> &value = (*path->counters)[static_cast<std::size_t>(counter)];
  value = combined(counter, value.get(), amount);
}

void tickwood_count_send(int worldRank, std::uint64_t bytes) {
  tickwood_count(Counter::Sends, 1);
  tickwood_count(Counter::SentBytes, bytes);
  ThreadRecord *record = tickwood_thread.record();
  if (record == nullptr || worldRank < 0)
    return;
  auto peer = record->sends.find(worldRank);
  if (peer == record->sends.end()) {
    const RuntimeScope scope;
    const std::lock_guard lock(record->tree.mutex);
    peer = record->sends.try_emplace(worldRank).first;
  }
  peer->second.messages += 1;
  peer->second.bytes += bytes;
}

} // extern "C"
} // namespace tickwood::runtime
