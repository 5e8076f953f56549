#include "common/analysis/comparison.h"
#include "common/analysis/efficiency.h"
#include "common/analysis/summary.h"
#include "common/format/profile_file.h"
#include "common/model/blame.h"
#include "common/model/load.h"
#include "common/model/merge.h"
#include "test/unit/timed_metrics.h"

#include <gmock/gmock.h>

namespace tickwood {
namespace {

using blame::State;
using testing::DoubleEq;
using testing::HasSubstr;
using testing::Pair;

/// What a member does at the one instant of a run.
struct Doing {
  State state;
  blame::Work work;
  blame::Member awaited = blame::nobody;
  bool isBlend = false;
};

std::vector<blame::Work> blamed(const std::vector<Doing> &members) {
  std::vector<blame::History> histories;
  blame::Census census;
  for (const auto &[state, work, awaited, isBlend] : members) {
    histories.push_back({static_cast<blame::Member>(histories.size()),
                         {{state, 0, awaited}},
                         {{work, isBlend}},
                         work});
    census.add(blame::Census::of(histories.back()));
  }
  std::vector<blame::Work> caused;
  caused.reserve(histories.size());
  for (const blame::History &history : histories)
    caused.push_back(causedWaits(history, census, 1));
  return caused;
}

TEST(Blame, GoesToWhatTookLongerThanForThoseWhoWait) {
  for (const bool isBlend : {false, true}) {
    const auto caused = blamed({{State::Waiting, {{1, 90}, {2, 1}}, blame::nobody, isBlend},
                                {State::Waiting, {{3, 50}}, blame::nobody, isBlend},
                                {State::Working, {{1, 90}, {2, 9}}, blame::nobody, isBlend}});
    EXPECT_TRUE(caused[0].empty());
    EXPECT_THAT(caused[2], testing::ElementsAre(Pair(2, DoubleEq(2))));
  }
}

TEST(Blame, FollowsAChainPastThoseWhomNoOneAwaits) {
  const auto caused = blamed({{State::Working, {{1, 5}}},
                              {State::Waiting, {{2, 1}}, 0},
                              {State::Waiting, {{2, 1}}, 1},
                              {State::Working, {{3, 5}}}});
  EXPECT_THAT(caused[0], testing::ElementsAre(Pair(1, DoubleEq(2))));
  EXPECT_TRUE(caused[3].empty());
}

TEST(Blame, SharesTheWaitingOfACircleOrOfMany) {
  for (const std::size_t waiting : {2, 1000}) {
    std::vector<Doing> members(waiting, {State::Waiting, {{2, 1}}, 0});
    members.insert(members.end(), 2, {State::Working, {{1, 5}}});
    EXPECT_THAT(blamed(members).back(), testing::ElementsAre(Pair(1, DoubleEq(waiting / 2.0))));
  }
}

Profile withFunctions(std::initializer_list<Function> functions) {
  Profile profile;
  for (Function function : functions) {
    function.id = profile.functions.size() + 1;
    profile.functions.add(function);
  }
  return profile;
}

/// Six seconds of serial code, and then twelve that four threads do in four.
Profile partlySerial(std::uint32_t threads) {
  Profile profile = withFunctions(
      {{.name = "main"}, {.name = "serial"}, {.name = "body", .kind = FunctionKind::OpenMp}});
  const double inRegion = threads == 1 ? 12 : 4;
  ProcessDetail &process =
      profile.processes.emplace_back(ProcessDetail{.wallTime = 6 + inRegion, .teamSize = threads});
  for (std::uint32_t number = 0; number < threads; ++number) {
    CallTree &tree = process.threads.emplace_back(ThreadDetail{.number = number}).tree;
    const PathIndex main = tree.child(rootPath, 0);
    tree.add(main, 2, timed(inRegion));
    if (number == 0) {
      tree.add(main, 1, timed(6));
      tree.metrics(main).counters.add(Counter::WorkerTime, (threads - 1) * inRegion);
    }
  }
  countThreadWaits(process, profile.functions);
  computeTotals(profile);
  return profile;
}

TEST(Waiting, AnMpiCallIsNeverToBlame) {
  FunctionTable functions;
  const FunctionIndex poll = functions.add({.id = 1, .kind = FunctionKind::Mpi});
  ProcessDetail process{.threads{{}}};
  CallTree &tree = process.threads.front().tree;
  const PathIndex path = tree.add(rootPath, poll, timed(1));
  tree.metrics(path).counters.add(Counter::CausedWait, 0.5);
  countThreadWaits(process, functions);
  EXPECT_EQ(tree[path].metrics.counters[Counter::CausedWait], 0);
}

TEST(Waiting, SerialCodeComesFirstAsItDoesOnTheWallClock) {
  const Profile profile = partlySerial(4);
  EXPECT_DOUBLE_EQ(efficiencyOf(profile.totals).value_or(Efficiency()).parallel(), 0.55);
  const std::string text = formatSummary(profile, {.width = 200});
  EXPECT_THAT(text,
              testing::ContainsRegex("function\n +6.00 s +60.0 [^\n]* serial\n +4.00 s +40.0 "));
  EXPECT_THAT(text, HasSubstr("Serial code: serial leaves the other threads idle for 18.0 s in "
                              "all. Running it on every thread would save 4.50 s (45.0%"));
}

TEST(Waiting, MoreThreadsMakeNoFunctionSlower) {
  for (const Change &change : compareProfiles(partlySerial(1), partlySerial(4)).byFunction)
    EXPECT_LE(change.after.wall.seconds, change.before.wall.seconds);
}

/// Each rank works for its seconds in a stage, and then waits until `end`.
Profile ranksWorking(std::initializer_list<double> seconds, double end) {
  Profile profile = withFunctions({{.name = "main"},
                                   {.name = "solve", .stage = "Solve"},
                                   {.name = "MPI_Barrier", .kind = FunctionKind::Mpi},
                                   {.name = "MPI_Init", .kind = FunctionKind::Mpi}});
  for (const double work : seconds) {
    CallTree tree;
    const PathIndex main = tree.add(rootPath, 0, timed(3)); // Before MPI_Init.
    tree.add(main, 3, timed(1));
    tree.add(tree.add(main, 1, timed(work)), 2, timed(end - work));
    profile.processes.push_back({.rank = static_cast<std::uint32_t>(profile.processes.size()),
                                 .wallTime = end + 4,
                                 .threads{{.tree = tree}},
                                 .jobTime = end});
  }
  computeTotals(profile);
  return profile;
}

TEST(Waiting, EfficiencyLiesBetweenInitAndFinalize) {
  const Profile profile = ranksWorking({8, 4}, 10);
  for (const auto &efficiency :
       {efficiencyOf(profile.totals), efficiencyOf(profile.totals, "Solve")})
    EXPECT_EQ(describe(efficiency.value_or(Efficiency())),
              "Parallel efficiency 60%: load balance 75%, communication 80%.");
  const std::string part = encodePart(profile, PartContent::Totals);
  std::string_view bytes = part;
  EXPECT_EQ(decodePart(bytes).totals, profile.totals);
}

TEST(Waiting, EqualTotalsAloneDoNotProveBalance) {
  EXPECT_THAT(formatSummary(ranksWorking({9.9, 9.9}, 10)), HasSubstr("No imbalance"));
  EXPECT_THAT(formatSummary(ranksWorking({5, 5}, 10)), testing::Not(HasSubstr("No imbalance")));
}

} // namespace
} // namespace tickwood
