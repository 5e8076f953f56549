#pragma once

#include "common/model/merge.h"

#include <random>

namespace tickwood {

/// One rank's profile. Times are small multiples of 1/8, so that sums are exact in any order.
inline Profile randomProfile(std::mt19937 &random, std::uint32_t rank) {
  const auto below = [&](std::uint32_t limit) {
    return static_cast<std::uint32_t>(random() % limit);
  };
  Profile profile{.run{.command = "./a.out", .host = "host" + std::to_string(rank)}};
  for (int count = 0; count < 6; ++count) {
    const std::uint32_t id = below(10);
    profile.functions.add({.id = id, .name = "f" + std::to_string(id), .hooked = true});
  }
  ProcessDetail &process =
      profile.processes.emplace_back(ProcessDetail{.rank = rank, .wallTime = below(4) / 8.0});
  for (std::uint32_t thread = 0, threads = below(3); thread < threads; ++thread) {
    CallTree &tree = process.threads.emplace_back(ThreadDetail{.number = thread}).tree;
    for (std::uint32_t count = below(30); count > 0; --count) {
      const PathIndex parent = below(tree.size());
      const double seconds = below(16) / 8.0;
      tree.metrics(tree.child(parent, below(profile.functions.size()))) +=
          {.calls = 1 + below(5),
           .self = seconds,
           .timed{.count = 1, .mean = seconds, .min = seconds, .max = seconds}};
    }
  }
  computeTotals(profile);
  return profile;
}

} // namespace tickwood
