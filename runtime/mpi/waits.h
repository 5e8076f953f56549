#pragma once

#include "runtime/mpi/communicators.h"
#include "runtime/sources/rank_waits.h"

#include <algorithm>
#include <string_view>

// Which MPI calls can wait, and for what.

namespace tickwood::mpi {

using runtime::Waits;

/// `name` has no `MPI_`.
consteval Waits waitsOf(std::string_view name) {
  const auto startsWithAny = [&](std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts,
                               [&](std::string_view start) { return name.starts_with(start); });
  };
  const auto holds = [&](std::string_view part) {
    return name.find(part) != std::string_view::npos;
  };
  if (holds("_init") || startsWithAny({"Comm_idup", "Comm_free", "File_i"}))
    return Waits::Never;
  if (startsWithAny({"Test", "Iprobe", "Improbe", "Parrived", "Request_get_status", "Win_test"}))
    return Waits::AsPoll;
  if (startsWithAny({"Send", "Ssend", "Rsend", "Recv", "Probe", "Mprobe"}))
    return Waits::AsMessage;
  if (startsWithAny({"Wait", "Mrecv", "Win_wait", "Win_start", "Win_complete", "Win_lock"}))
    return Waits::AsCompletion;
  if (startsWithAny({"Barrier", "Bcast", "Reduce", "All", "Scan", "Exscan", "Gather", "Scatter",
                     "Neighbor", "Comm_", "Intercomm_", "Cart_", "Graph_", "Dist_graph_",
                     "Win_create", "Win_allocate", "Win_free", "Win_fence"}))
    return Waits::AsCollective;
  return Waits::Never;
}

/// What a thread has moved for the call that waits, and with whom.
struct Traffic {
  static constexpr int none = -1;
  static constexpr int several = -2;

  std::uint64_t bytes = 0;
  int destination = none; ///< In MPI_COMM_WORLD.
  int source = none;      ///< In `communicator`.
  MPI_Comm communicator{};

  void addSend(int worldRank) {
    destination = destination == none || destination == worldRank ? worldRank : several;
  }

  void addReceive(MPI_Comm on, int rank) {
    source = source == none || (source == rank && communicator == on) ? rank : several;
    communicator = on;
  }

  /// A request can outlive its communicator, so only a blocking receive may ask about that.
  [[nodiscard]] blame::Member peer(Waits how) const {
    int rank = source == none ? destination : several;
    if (source >= 0 && (communicator == MPI_COMM_WORLD || how == Waits::AsMessage))
      rank = worldRankOf(communicator, source);
    return rank >= 0 ? rank : blame::nobody;
  }
};

[[gnu::tls_model("initial-exec")]] inline constinit thread_local Traffic traffic;

/// Runs `handle` in the open call of `token`, and ends that.
template <Waits How>
[[gnu::always_inline]] inline int endAfter(runtime::Token token, const auto &handle) {
  const bool isTimed = How != Waits::Never && (token & abi::timedBit) != 0;
  constexpr bool completes = How == Waits::AsCompletion || How == Waits::AsPoll;
  if (!isTimed) [[likely]] {
    const int result = handle();
    if constexpr (How != Waits::Never)
      traffic = {};
    runtime::endCall(token);
    return result;
  }
  // What a blocking call moves is its own, and earlier requests are still to be completed.
  const Traffic pending = completes ? Traffic() : std::exchange(traffic, {});
  const int result = handle();
  const Traffic moved = std::exchange(traffic, pending);
  if (const runtime::EndedCall call = runtime::endTimedCall(token); call.path != nullptr)
    runtime::tickwood_mpi_waited(call, How, moved.bytes, moved.peer(How));
  return result;
}

} // namespace tickwood::mpi
