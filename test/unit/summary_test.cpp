#include "common/analysis/queries.h"
#include "common/analysis/summary.h"
#include "common/analysis/tree_outline.h"
#include "common/model/merge.h"
#include "test/unit/timed_metrics.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace tickwood {
namespace {

class Summary : public testing::Test {
protected:
  void startRank() {
    const auto rank = static_cast<std::uint32_t>(profile.processes.size());
    profile.processes.push_back({.rank = rank, .wallTime = 10, .threads{ThreadDetail{}}});
  }

  FunctionIndex declare(Function function) {
    function.id = std::hash<std::string>{}(function.name);
    return profile.functions.add(std::move(function));
  }

  PathIndex call(PathIndex parent, const std::string &name, const Metrics &metrics) {
    if (profile.processes.empty())
      startRank();
    const auto kind = name.starts_with("MPI_") ? FunctionKind::Mpi : FunctionKind::Function;
    const PathIndex path =
        tree().child(parent, declare({.name = name, .kind = kind, .hooked = true}));
    tree().metrics(path) += metrics;
    return path;
  }

  CallTree &tree() { return profile.processes.back().threads.back().tree; }

  std::string text() {
    computeTotals(profile);
    return formatSummary(profile);
  }

  testing::AssertionResult shows(std::string_view part) {
    const std::string summary = text();
    const bool fits = std::ranges::count(summary, '\n') <= 60;
    return testing::AssertionResult(fits && summary.find(part) != std::string::npos) << summary;
  }

  Profile &edit() { return profile; }

private:
  Profile profile{.run = {.command = "./app"}};
};

TEST_F(Summary, ShowsASmallRunWhole) {
  const PathIndex main = call(rootPath, "main", timed(1));
  call(main, "setup", timed(0.002));
  call(call(main, "solve", timed(6, 3)), "dot", {.calls = 5000, .self = 2.998, .variance = 0.0001});
  declare({.name = "setup", .folded = true});
  declare({.name = "tiny", .folded = true});
  EXPECT_EQ(text(), R"(Tickwood: ./app
1 rank, 1 thread, wall time 10.0 s.

Call tree
    total      %     self  calls  function
   10.0 s  100.0   1.00 s      1  main
   9.00 s   90.0  ~6.00 s      3    solve
  ~3.00 s   30.0  ~3.00 s   5000      dot
  2.00 ms    0.0  2.00 ms     >1    setup

Top functions by self time
     self      +/-     %    total  calls  function
  ~6.00 s  16.3 ms  60.0   9.00 s      3  solve
  ~3.00 s  20.0 ms  30.0  ~3.00 s   5000  dot
   1.00 s           10.0   10.0 s      1  main
  2.00 ms            0.0  2.00 ms     >1  setup

~ Estimated by sampling, since the calls are too short to time. Counts are exact.
> A partial count: some files folded this function into its callers.
1 trivial function folded into callers. Missing a function? Ask: tickwood report --why NAME
)");
}

TEST_F(Summary, CountsRecursionOnce) {
  call(call(call(rootPath, "f", timed(1)), "g", timed(2)), "f", {.calls = 9, .self = 4});
  const FunctionStatistics f = functionStatistics(tree(), pathTimes(tree())).front();
  EXPECT_EQ(f.calls, 10U);
  EXPECT_EQ(f.total.seconds, 7);
  EXPECT_EQ(f.self.seconds, 5);
  EXPECT_FALSE(f.total.estimated);
  EXPECT_TRUE(f.self.estimated);
}

TEST_F(Summary, LeadsDownADeepTree) {
  PathIndex path = rootPath;
  for (int level = 0; level < 20'000; ++level)
    path = call(path, "f" + std::to_string(level), timed(1e-9));
  call(path, "hot", timed(5));
  EXPECT_TRUE(shows("  (19999 more levels)\n"));
  EXPECT_TRUE(shows("1      hot\n"));
}

TEST_F(Summary, GivesNoCountToASumOfFoldedFunctions) {
  PathIndex path = call(rootPath, "main", timed(0));
  for (int level = 0; level < 100; ++level)
    path = tree().child(path, declare({.name = "f" + std::to_string(level), .folded = true}));
  call(path, "hot", timed(5));
  EXPECT_TRUE(shows("-    (100 more levels)\n"));
}

TEST_F(Summary, FoldsAWideTree) {
  const PathIndex main = call(rootPath, "main", timed(0));
  for (int callee = 0; callee < 20'000; ++callee)
    call(main, "f" + std::to_string(callee), timed(callee == 77 ? 1 : 0.001));
  EXPECT_TRUE(shows("1    f77\n"));
  EXPECT_TRUE(shows("(19997 other functions)"));
}

TEST_F(Summary, BreaksUpALargeRestBeforeItFollowsSmallChains) {
  const PathIndex main = call(rootPath, "main", timed(0));
  for (int chain = 0; chain < 4; ++chain)
    for (PathIndex path = main, level = 0; level < 12; ++level)
      path = call(path, "c" + std::to_string((100 * chain) + level), timed(level == 11 ? 10 : 0));
  for (int callee = 0; callee < 38; ++callee)
    call(main, "f" + std::to_string(callee), timed(1.6));
  EXPECT_TRUE(shows(" c311\n"));
  EXPECT_TRUE(shows(" f15\n"));
}

TEST_F(Summary, ShowsAForkInAChain) {
  for (PathIndex path = rootPath, level = 0; level < 60; ++level) {
    path = call(path, "f" + std::to_string(level), timed(level == 59 ? 97 : 0));
    if (level == 30)
      call(path, "branch", timed(3));
  }
  EXPECT_TRUE(shows(" f30\n"));
  EXPECT_TRUE(shows(" branch\n"));
}

TEST(Outline, AddsUpInAnyTree) {
  std::mt19937 random(17);
  for (int round = 0; round < 200; ++round) {
    CallTree tree;
    const PathIndex reach = 1 + (random() % 12); // A short one makes a deep tree.
    for (FunctionIndex function = 0; function < 300; ++function)
      tree.add(tree.size() - 1 - (random() % std::min(reach, tree.size())), function,
               timed(random() % 9 == 0 ? static_cast<double>(1 + (random() % 1000)) : 0.1));
    const std::vector<PathTimes> times = pathTimes(tree);
    const std::vector<OutlineRow> rows = outlineTree({}, tree, times, {.maxRows = 24});
    EXPECT_LE(rows.size(), 24U);
    EXPECT_GE(rows.size(), 12U);
    for (auto row = rows.begin(); row != rows.end(); ++row) {
      double sum = row->times.self.seconds;
      for (auto below = row + 1; below != rows.end() && below->depth > row->depth; ++below)
        sum += below->depth == row->depth + 1 ? below->times.total.seconds : 0;
      if (row->kind != OutlineRow::Kind::Others && row->unlistedCallees == 0) {
        ASSERT_NEAR(sum / row->times.total.seconds, 1, 0.0031) << round;
      }
    }
  }
}

TEST_F(Summary, BlamesTheRankThatOthersWaitFor) {
  for (const double work : {2.0, 8.0}) {
    startRank();
    call(rootPath, "work", timed(work));
    call(rootPath, "MPI_Barrier", timed(work == 2 ? 7 : 0));
  }
  EXPECT_TRUE(shows("Rank 1 is the slowest: 3.00 s above the mean in work."));
  const std::string withDetail = text();
  edit().processes.clear();
  EXPECT_EQ(formatSummary(edit()), withDetail);
}

TEST_F(Summary, ShowsOnlyCountsWithoutTiming) {
  edit().run.timing = Timing::Off;
  call(call(rootPath, "main", {.calls = 1}), "f", {.calls = 7});
  EXPECT_TRUE(shows("Top functions by calls\n  calls  function\n      7  f\n      1  main\n"));
  EXPECT_FALSE(shows("~"));
}

TEST_F(Summary, ShowsWhereAKilledRunWas) {
  call(call(rootPath, "main", timed(1)), "spin", {.calls = 1, .openFrames = 1, .self = 9});
  EXPECT_FALSE(shows("called by"));
  edit().processes[0].ending = "SIGTERM";
  EXPECT_TRUE(shows("normal exit: SIGTERM.\n  1 thread in spin\n    called by main\n"));
}

TEST_F(Summary, ExplainsAnEmptyProfile) {
  EXPECT_NE(formatSummary({}).find("No instrumented function was called"), std::string::npos);
}

TEST_F(Summary, ExplainsARowWithoutACount) {
  const PathIndex main = call(rootPath, "main", timed(1));
  EXPECT_FALSE(shows("only its time is known"));
  tree().add(main, declare({.name = "at", .folded = true}), {.self = 1, .variance = 0.01});
  EXPECT_TRUE(shows(" -    at\n"));
  EXPECT_TRUE(shows("only its time is known"));
}

TEST_F(Summary, SuggestsAFilterOnlyIfCallsAreTheCost) {
  call(rootPath, "main", timed(10));
  edit().processes[0].overhead = 2;
  EXPECT_TRUE(shows("Measuring cost an estimated 2.00 s (20.0%).\n"));
  call(rootPath, "f", {.calls = 2'000'000'000});
  EXPECT_TRUE(shows("tickwood suggest"));
}

} // namespace
} // namespace tickwood
