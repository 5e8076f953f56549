#include "test/unit/random_profile.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

namespace tickwood {
namespace {

std::string describe(const RankSpread &spread) {
  return fmt::format("{}@{} {}@{} {}", spread.min, spread.minRank, spread.max, spread.maxRank,
                     spread.sum);
}

/// The totals, keyed by names, so that the numbering of paths and functions does not show.
std::map<std::string, std::string> describe(const Profile &profile) {
  const Totals &totals = profile.totals;
  std::map<std::string, std::string> rows{
      {"run", fmt::format("{} {} {} {}", profile.run.host, totals.ranks, totals.threads,
                          describe(totals.wallTime))}};
  std::vector<std::string> names{""};
  for (PathIndex index = 1; index < totals.tree.size(); ++index) {
    const auto &[parent, function, metrics] = totals.tree[index];
    names.push_back(names[parent] + "/" + profile.functions[function].name);
    // The offset keeps the rounded digits away from ties.
    rows[names.back()] =
        fmt::format("{} {} {:.6f} {:.6f} {} {} {}", metrics.calls, metrics.self,
                    metrics.timed.mean + 1e-11, metrics.timed.stddev() + 1e-11, metrics.timed.min,
                    metrics.timed.max, describe(totals.pathSpreads[index]));
  }
  for (FunctionIndex index = 0; index < profile.functions.size(); ++index)
    rows[profile.functions[index].name] = describe(totals.functionSpreads[index].total) + " " +
                                          describe(totals.functionSpreads[index].self);
  return rows;
}

TEST(Folding, KeepsTheErrorOfACalleeUnlessItsCallerWasTimed) {
  for (const std::uint64_t timedCalls : {2, 3}) {
    CallTree tree;
    const PathIndex caller = tree.add(rootPath, 0, {.calls = 3, .timed{.count = timedCalls}});
    tree.add(caller, noFunction, {.self = 1, .variance = 0.25});
    EXPECT_EQ(tree[caller].metrics.variance, timedCalls == 3 ? 0 : 0.25);
  }
}

TEST(Merge, IsAssociativeAndIndependentOfOrder) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::vector<Profile> ranks;
    for (std::uint32_t rank = 0, count = 1 + (seed % 7); rank < count; ++rank)
      ranks.push_back(randomProfile(random, rank));
    Profile fromDetail{.run = ranks.front().run};
    for (const Profile &rank : ranks)
      addProcesses(fromDetail, rank);
    computeTotals(fromDetail);

    for (; ranks.size() > 1; ranks.pop_back()) {
      std::ranges::shuffle(ranks, random);
      mergeTotals(ranks.front(), ranks.back());
    }
    ASSERT_EQ(describe(ranks.front()), describe(fromDetail)) << "seed " << seed;
  }
}

TEST(Merge, CountsRecursionOnceAndAnAbsentRankAsZero) {
  Profile profile;
  const FunctionIndex outer = profile.functions.add({.id = 1, .name = "outer"});
  const FunctionIndex inner = profile.functions.add({.id = 2, .name = "inner"});
  CallTree tree;
  PathIndex path = rootPath;
  for (const FunctionIndex function : {outer, inner, outer}) {
    path = tree.child(path, function);
    tree.metrics(path).self = 1;
  }
  profile.processes = {{.rank = 0, .threads{{.tree = tree}}}, {.rank = 1}};
  computeTotals(profile);

  EXPECT_EQ(profile.totals.functionSpreads[outer].total,
            (RankSpread{.min = 0, .max = 3, .sum = 3, .minRank = 1, .maxRank = 0}));
  EXPECT_EQ(profile.totals.functionSpreads[outer].self.sum, 2);
  EXPECT_EQ(profile.totals.functionSpreads[inner].total.sum, 2);
}

TEST(Merge, KeepsOnlyTheLatestProfileOfAProcess) {
  Profile profile{.processes{{.pid = 7, .wallTime = 1}, {.pid = 7, .wallTime = 3}, {.pid = 8}}};
  computeTotals(profile);
  ASSERT_EQ(profile.processes.size(), 2U);
  EXPECT_EQ(profile.processes.front().wallTime, 3);
}

TEST(Merge, MarksAFunctionThatOnlySomeFilesFold) {
  FunctionTable functions;
  functions.add({.id = 1, .name = "f", .folded = true});
  functions.add({.id = 1, .name = "f", .signature = "f(int)", .hooked = true});
  ASSERT_EQ(functions.size(), 1U);
  EXPECT_TRUE(functions[0].isPartial());
  EXPECT_EQ(functions[0].signature, "f(int)");
}

} // namespace
} // namespace tickwood
