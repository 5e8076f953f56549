// Times rank 0's chain of merges in a simulated job: the rounds of the binomial tree, each with the
// encoding and decoding of what a child sends. Arguments: ranks, and call paths on each.

#include "common/model/merge.h"
#include "common/format/profile_file.h"

#include <chrono>
#include <cstdio>
#include <random>
#include <string>

using namespace tickwood;

namespace {

Profile profileOfOneRank(PathIndex paths) {
  std::mt19937 random(paths);
  Profile profile;
  for (FunctionIndex index = 1; index <= paths / 2; ++index) {
    const std::string name = "solver::Component" + std::to_string(index) + "::update";
    profile.functions.add({.id = index, .name = name, .signature = name + "(Mesh const&, double)"});
  }
  CallTree &tree = profile.processes.emplace_back().threads.emplace_back().tree;
  while (tree.size() <= paths) {
    Metrics &metrics =
        tree.metrics(tree.child(random() % tree.size(), random() % profile.functions.size()));
    metrics.calls += random();
    metrics.self += std::uniform_real_distribution()(random);
    metrics.counters.add(Counter::Flops, static_cast<double>(random()));
  }
  return profile;
}

} // namespace

int main(int /*argc*/, char **argv) {
  const std::size_t ranks = std::stoul(argv[1]);
  Profile profile = profileOfOneRank(std::stoul(argv[2]));

  const auto start = std::chrono::steady_clock::now();
  computeTotals(profile);
  const std::string detail = encodePart(profile, PartContent::Detail);
  profile.processes.clear();
  std::size_t largestMessage = 0;
  // The child of each round has merged as many ranks as rank 0 has, so it is a copy of it.
  for (std::size_t merged = 1; merged < ranks; merged *= 2) {
    const std::string message = encodePart(profile, PartContent::Totals);
    std::string_view bytes = message;
    mergeTotals(profile, decodePart(bytes));
    largestMessage = std::max(largestMessage, message.size());
  }
  largestMessage = std::max(largestMessage, encodePart(profile, PartContent::Totals).size());
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;

  std::printf("seconds %f\nranks %u\nmessage %zu\ndetail %zu\n", seconds.count(),
              profile.totals.ranks, largestMessage, detail.size());
}
