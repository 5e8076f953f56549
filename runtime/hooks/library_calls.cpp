#include "runtime/hooks/library_calls.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/hooks/quick_hooks.h"

#include <mutex>

namespace tickwood::runtime {

extern "C" {

Token tickwood_call_begin(abi::Descriptor &descriptor) {
  const Token token = quickEnter(descriptor, tickwood_thread.events, counterIfUsed);
  return token != 0 ? token : tickwood_warm_enter(descriptor, 0);
}

void tickwood_call_end(Token token) {
  if (quickExit(token, tickwood_thread.events, counterIfUsed) == 0)
    tickwood_warm_exit(token);
}

void tickwood_count(Counter counter, std::uint64_t amount) {
  unlessInRuntime([=] {
    if (LivePath *path = currentPath())
      tickwood_thread.record()->tree.count(*path, counter, amount);
  });
}

void tickwood_task_part(int part) {
  if (LivePath *path = part != 0 ? currentPath() : nullptr)
    path->host().calls += ~std::uint64_t{0};
}

void tickwood_count_send(int worldRank, std::uint64_t bytes) {
  tickwood_count(Counter::Sends, 1);
  tickwood_count(Counter::SentBytes, bytes);
  if (ThreadRecord *record = tickwood_thread.record(); record != nullptr && worldRank >= 0)
    inRuntime([&] {
      auto &byRank = record->part<Sends>().byRank;
      const std::lock_guard lock(record->tree.mutex);
      byRank[worldRank].messages += 1;
      byRank[worldRank].bytes += bytes;
    });
}

} // extern "C"
} // namespace tickwood::runtime
