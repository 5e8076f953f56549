#pragma once

#include "common/model/counters.h"

namespace tickwood {

/// JSON leaves out the other counters where they are 0.
constexpr bool isAlwaysListed(Counter counter) {
  return counter <= Counter::SentBytes || counter == Counter::Reductions;
}

/// In the order of the keys and columns of the formats that programs read.
inline constexpr auto listedCounters = [] {
  auto list = allCounters;
  std::ranges::sort(list, {}, [](const CounterInfo &info) {
    return std::pair{!isAlwaysListed(info.counter), info.counter};
  });
  return list;
}();

} // namespace tickwood
