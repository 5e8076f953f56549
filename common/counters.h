#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tickwood {

/// The values are stored in profiles, so new ones go at the end.
enum class Counter : std::uint8_t {
  Flops,
  Sends, ///< Point-to-point, like the next three.
  SentBytes,
  Receives,
  ReceivedBytes,
  Reductions,      ///< Collective calls that PETSc counts as such.
  CollectiveBytes, ///< What this rank contributes to collective calls.
  OneSidedCalls,
  OneSidedBytes,
  FileBytes,
  Allocations,
  AllocatedBytes,
  HeapPeak, ///< The most live heap bytes in the process after an allocation. Combines by maximum.
};

inline constexpr std::size_t counterCount = static_cast<std::size_t>(Counter::HeapPeak) + 1;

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
    double &value = values[index];
    value = counter == Counter::HeapPeak ? std::max(value, amount) : value + amount;
  }

  Counters &operator+=(const Counters &other) {
    for (std::size_t index = std::min(other.values.size(), counterCount); index-- > 0;)
      add(static_cast<Counter>(index), other.values[index]);
    return *this;
  }

  bool operator==(const Counters &) const = default;
};

} // namespace tickwood
