#include "runtime/library_calls.h"

#include "runtime/full_hooks.h"
#include "runtime/runtime_scope.h"
#include "runtime/track.h"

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
  Node *node = tickwood_thread.position.cursor->node;
  if (node == nullptr || tickwood_thread.isInRuntime)
    return;
  if (node->counters == nullptr) {
    const RuntimeScope scope;
    TimerTree &tree = tickwood_thread.track()->tree;
    const std::lock_guard lock(tree.mutex);
    node->counters = &tree.allocate<NodeCounters>();
  }
  Relaxed<std::uint64_t> &value = (*node->counters)[static_cast<std::size_t>(counter)];
  value = counter == Counter::HeapPeak ? std::max(value.get(), amount) : value + amount;
}

void tickwood_count_send(int worldRank, std::uint64_t bytes) {
  tickwood_count(Counter::Sends, 1);
  tickwood_count(Counter::SentBytes, bytes);
  Track *track = tickwood_thread.track();
  if (track == nullptr || worldRank < 0)
    return;
  auto peer = track->sends.find(worldRank);
  if (peer == track->sends.end()) {
    const RuntimeScope scope;
    const std::lock_guard lock(track->tree.mutex);
    peer = track->sends.try_emplace(worldRank).first;
  }
  peer->second.messages += 1;
  peer->second.bytes += bytes;
}

} // extern "C"
} // namespace tickwood::runtime
