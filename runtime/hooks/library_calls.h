#pragma once

#include "common/model/counters.h"
#include "runtime/tree/thread_record.h"

#include <cstddef>

// How Tickwood's own libraries record the calls that they wrap. Any thread may call these.

namespace tickwood::runtime {

/// A descriptor that no compiler made. It needs static storage, and is registered at its first
/// call.
template <std::size_t Size> struct NamedDescriptor {
  abi::Descriptor descriptor;
  abi::FunctionRecord record;
  char name[Size]{};

  /// `flags` are of abi::RecordFlag.
  constexpr NamedDescriptor(const char (&text)[Size], FunctionKind kind, std::uint8_t flags = 0)
      : descriptor{.function{sizeof descriptor}},
        record{.signature{sizeof record}, .nameSize = Size - 1, .kind = kind, .flags = flags} {
    std::copy_n(text, Size, name);
  }
};

/// The point-to-point messages of one thread, by rank.
struct Sends : RecordPart {
  static constexpr Slot slot = Slot::Sends;

  struct Traffic {
    Relaxed<std::uint64_t> messages;
    Relaxed<std::uint64_t> bytes;
  };

  std::map<std::uint32_t, Traffic> byRank;
};

extern "C" {

/// The hooks' work in the runtime, in C's calling convention.
[[gnu::visibility("default")]] Token tickwood_call_begin(abi::Descriptor &descriptor);
[[gnu::visibility("default")]] void tickwood_call_end(Token token);

/// Charges the innermost open call.
[[gnu::visibility("default")]] void tickwood_count(Counter counter, std::uint64_t amount);

/// Takes back the count of the innermost open call, unless that is the first part of its task.
[[gnu::visibility("default")]] void tickwood_task_part(int part);

/// Charges it one point-to-point send, to a rank of MPI_COMM_WORLD; negative if it is not one.
[[gnu::visibility("default")]] void tickwood_count_send(int worldRank, std::uint64_t bytes);

} // extern "C"

// The common cases of those, without the call.

inline volatile abi::ThreadPosition &abiPosition() {
  return reinterpret_cast<volatile abi::ThreadPosition &>(tickwood_thread.position);
}

inline Token beginCall(abi::Descriptor &descriptor) {
  return abi::enterInline(abiPosition(), descriptor, tickwood_call_begin);
}
inline void endCall(Token token) { abi::exitInline(abiPosition(), token, tickwood_call_end); }

inline void addTo(Counter counter, std::uint64_t amount) {
  const LivePath *path = tickwood_thread.position.cursor->path;
  if (path != nullptr && path->counters != nullptr)
    path->count(counter, amount);
  else
    tickwood_count(counter, amount);
}

inline void addSend(int worldRank, std::uint64_t bytes) {
  const ThreadRecord *record = tickwood_thread.record();
  if (auto *sends = record != nullptr ? record->partIfAny<Sends>() : nullptr)
    if (const auto peer = sends->byRank.find(worldRank); peer != sends->byRank.end()) {
      addTo(Counter::Sends, 1);
      addTo(Counter::SentBytes, bytes);
      peer->second.messages += 1;
      peer->second.bytes += bytes;
      return;
    }
  tickwood_count_send(worldRank, bytes);
}

} // namespace tickwood::runtime
