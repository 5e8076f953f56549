#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tickwood {

enum class Unit : std::uint8_t { Count, Bytes, Seconds };

/// How a counter joins over calls, threads and ranks.
enum class Combine : std::uint8_t {
  Sum,
  Max,
  SumOfSelf, ///< Goes with self time, so a function's figure leaves out its callees.
};

// Every counter: its name in code, its key in the formats that programs read, its unit and how it
// combines. Profiles store them by position, so new ones go at the end.
#define TICKWOOD_COUNTERS(X)                                                                       \
  X(Flops, "flops", Count, Sum)                                                                    \
  /* Point-to-point, like the next three. */                                                       \
  X(Sends, "messages", Count, Sum)                                                                 \
  X(SentBytes, "bytes", Bytes, Sum)                                                                \
  X(Receives, "received_messages", Count, Sum)                                                     \
  X(ReceivedBytes, "received_bytes", Bytes, Sum)                                                   \
  /* Collective calls that PETSc counts as such. */                                                \
  X(Reductions, "reductions", Count, Sum)                                                          \
  /* What this rank contributes to collective calls. */                                            \
  X(CollectiveBytes, "collective_bytes", Bytes, Sum)                                               \
  X(OneSidedCalls, "one_sided_calls", Count, Sum)                                                  \
  X(OneSidedBytes, "one_sided_bytes", Bytes, Sum)                                                  \
  X(FileBytes, "file_bytes", Bytes, Sum)                                                           \
  X(Allocations, "allocations", Count, Sum)                                                        \
  X(AllocatedBytes, "allocated_bytes", Bytes, Sum)                                                 \
  /* The most live heap bytes in the process after an allocation. */                               \
  X(HeapPeak, "heap_peak", Bytes, Max)                                                             \
  /* The thread was blocked, or had no core to run on. */                                          \
  X(OffCpu, "off_cpu", Seconds, SumOfSelf)                                                         \
  /* The part of that in which it was ready to run. */                                             \
  X(Preempted, "preempted", Seconds, SumOfSelf)                                                    \
  X(LoadedBytes, "loaded_bytes", Bytes, Sum)                                                       \
  X(StoredBytes, "stored_bytes", Bytes, Sum)                                                       \
  /* For another rank or thread. */                                                                \
  X(Wait, "wait", Seconds, SumOfSelf)                                                              \
  /* Others stood idle because of this work. The next two are parts of it, and ranks the rest. */  \
  X(CausedWait, "caused_wait", Seconds, SumOfSelf)                                                 \
  X(SerialWait, "caused_serial_wait", Seconds, SumOfSelf)                                          \
  X(TeamWait, "caused_team_wait", Seconds, SumOfSelf)                                              \
  /* What other threads spent in the parallel regions opened here, and in coming to them. */       \
  X(WorkerTime, "worker_time", Seconds, SumOfSelf)                                                 \
  X(Scheduling, "scheduling", Seconds, SumOfSelf)                                                  \
  X(GpuTime, "gpu_time", Seconds, Sum)                                                             \
  /* To and from devices. */                                                                       \
  X(CopiedBytes, "copied_bytes", Bytes, Sum)

enum class Counter : std::uint8_t {
#define TICKWOOD_ENUMERATOR(name, key, unit, combine) name,
  TICKWOOD_COUNTERS(TICKWOOD_ENUMERATOR)
#undef TICKWOOD_ENUMERATOR
};

struct CounterInfo {
  Counter counter;
  std::string_view key;
  Unit unit; ///< While a program runs, seconds are counted in ticks of its clock.
  Combine combine;
};

/// In the order of Counter.
inline constexpr std::array allCounters{
#define TICKWOOD_INFO(name, key, unit, combine)                                                    \
  CounterInfo{Counter::name, key, Unit::unit, Combine::combine},
    TICKWOOD_COUNTERS(TICKWOOD_INFO)
#undef TICKWOOD_INFO
};

inline constexpr std::size_t counterCount = allCounters.size();

template <typename Number> constexpr Number combined(Counter counter, Number a, Number b) {
  return allCounters[static_cast<std::size_t>(counter)].combine == Combine::Max ? std::max(a, b)
                                                                                : a + b;
}

/// Most call paths have no counters, and then this takes no memory of its own.
struct Counters {
  /// By Counter, without trailing zeros.
  std::vector<double> values;

  double operator[](Counter counter) const {
    const auto index = static_cast<std::size_t>(counter);
    return index < values.size() ? values[index] : 0;
  }

  void add(Counter counter, double amount) {
    const auto index = static_cast<std::size_t>(counter);
    if (amount == 0)
      return;
    values.resize(std::max(values.size(), index + 1));
    values[index] = combined(counter, values[index], amount);
  }

  /// Down to 0 at most.
  void take(Counter counter, double amount) {
    add(counter, -std::min(amount, (*this)[counter]));
    while (!values.empty() && values.back() == 0)
      values.pop_back();
  }

  Counters &operator+=(const Counters &other) {
    for (std::size_t index = std::min(other.values.size(), counterCount); index-- > 0;)
      add(static_cast<Counter>(index), other.values[index]);
    return *this;
  }

  bool operator==(const Counters &) const = default;
};

} // namespace tickwood
