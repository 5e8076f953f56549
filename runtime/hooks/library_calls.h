#pragma once

#include "common/abi/abi.h"
#include "common/model/counters.h"

#include <cstddef>

// How Tickwood's own libraries record the calls that they wrap. Any thread may call these.

namespace tickwood::runtime {

/// A descriptor that no compiler made. It needs static storage, and is registered at its first
/// call.
template <std::size_t Size> struct NamedDescriptor {
  abi::Descriptor descriptor;
  char name[Size]{};

  constexpr NamedDescriptor(const char (&text)[Size], FunctionKind kind)
      : descriptor{.signature = sizeof descriptor,
                   .symbol = sizeof descriptor,
                   .file = sizeof descriptor + Size - 1,
                   .nameSize = Size - 1,
                   .kind = kind} {
    std::copy_n(text, Size, name);
  }
};

extern "C" {

/// Like the hooks of an instrumented function, but in C's calling convention.
[[gnu::visibility("default")]] std::uintptr_t tickwood_call_begin(abi::Descriptor &descriptor);
[[gnu::visibility("default")]] void tickwood_call_end(std::uintptr_t token);

/// Charges the innermost open call.
[[gnu::visibility("default")]] void tickwood_count(Counter counter, std::uint64_t amount);

/// Charges it one point-to-point send, to a rank of MPI_COMM_WORLD; negative if it is not one.
[[gnu::visibility("default")]] void tickwood_count_send(int worldRank, std::uint64_t bytes);

} // extern "C"
} // namespace tickwood::runtime
