#pragma once

#include "common/counters.h"

#include <array>
#include <string_view>

namespace tickwood {

/// A counter's key or column in the formats that programs read.
struct CounterName {
  Counter counter;
  std::string_view name;
  bool isAlwaysListed = false; ///< JSON leaves out the others where they are 0.
};

inline constexpr std::array<CounterName, counterCount> counterNames{{
    {Counter::Flops, "flops", true},
    {Counter::Sends, "messages", true},
    {Counter::SentBytes, "bytes", true},
    {Counter::Reductions, "reductions", true},
    {Counter::Receives, "received_messages"},
    {Counter::ReceivedBytes, "received_bytes"},
    {Counter::CollectiveBytes, "collective_bytes"},
    {Counter::OneSidedCalls, "one_sided_calls"},
    {Counter::OneSidedBytes, "one_sided_bytes"},
    {Counter::FileBytes, "file_bytes"},
    {Counter::Allocations, "allocations"},
    {Counter::AllocatedBytes, "allocated_bytes"},
    {Counter::HeapPeak, "heap_peak"},
}};
static_assert(!counterNames.back().name.empty(), "every counter needs a name");

} // namespace tickwood
