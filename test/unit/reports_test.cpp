#include "common/analysis/stages.h"
#include "common/filter/filter.h"
#include "common/format/profile_file.h"
#include "common/model/merge.h"
#include "common/text/error.h"
#include "test/unit/random_profile.h"
#include "test/unit/report_text.h"
#include "test/unit/timed_metrics.h"
#include "tools/diff.h"
#include "tools/merge.h"
#include "tools/profile_input.h"
#include "tools/report.h"
#include "tools/suggest.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace tickwood {
namespace {

/// main calls assemble, which opens a stage, and solve. Both call `kernel`, and solve also calls
/// MPI. Each rank's solve takes a second longer than that of the one before.
Profile job(std::uint32_t ranks = 2, const std::string &kernel = "la::dot", double slowdown = 1) {
  Profile profile{.run{.command = "./app", .jobSize = ranks}};
  for (const Function &function : {Function{.id = 1, .name = "main"},
                                   {.id = 2, .name = "assemble", .stage = "Assembly"},
                                   {.id = 3, .name = "solve"},
                                   {.id = 4, .name = kernel},
                                   {.id = 5, .name = "MPI_Send", .kind = FunctionKind::Mpi}})
    profile.functions.add(function);
  for (std::uint32_t rank = 0; rank < ranks; ++rank) {
    CallTree tree;
    const auto call = [&](PathIndex parent, FunctionIndex function, const Metrics &metrics) {
      const PathIndex path = tree.child(parent, function);
      tree.metrics(path) = metrics;
      return path;
    };
    const PathIndex main = call(rootPath, 0, timed(1));
    call(call(main, 1, timed(1)), 3, timed(2 * slowdown, 10, {4e6}));
    const PathIndex solve = call(main, 2, timed(1 + rank));
    call(call(solve, 3, timed(1, 5, {1e6})), 3, timed(1, 5, {1e6}));
    call(solve, 4, timed(3 - rank, 4, {0, 4, 400, 4, 400}));
    profile.processes.push_back(
        {.rank = rank,
         .wallTime = 8 + (2 * slowdown),
         .threads{ThreadDetail{.tree = tree}},
         .objects{{"Mesh", "Assembly", 3, 0, 300, 3}, {"Mesh", "Main", 0, 2}}});
  }
  computeTotals(profile);
  return profile;
}

TEST(Stages, ExcludeNestedStagesAndCountRecursionOnce) {
  const std::string json = report(job(), {.format = "json"});
  EXPECT_TRUE(holds(
      json, R"({"name":"Main","calls":0,"total":14.0,"flops":4000000,"messages":8,"bytes":800,)"));
  EXPECT_TRUE(
      holds(json, R"({"name":"Assembly","calls":2,"total":6.0,"flops":8000000,"messages":0,)"));
  EXPECT_TRUE(holds(
      json, R"("objects":[{"name":"Mesh","created":6,"destroyed":4,"bytes":600,"peak_live":3}])"));

  const std::string log = report(job(), {.format = "stages"});
  EXPECT_TRUE(holds(log, " 6.00 M 0 1.00 6.00 M 12.0 M Flops\n"));
  EXPECT_TRUE(holds(log, " 7.00 s 1.00 4.00 M 8 100 B 70 33 100 100 1 0: Main\n"));
  EXPECT_TRUE(holds(log, " 10 1.00 2.00 s 1.00 2.00 M 1.00 20 33 0 0 29 100 0 0 2 la la::dot\n"));
  EXPECT_TRUE(holds(log, " 4 1.00 3.00 s 1.50 8 100 B 25 0 100 100 36 0 100 100 MPI MPI_Send\n"));
  EXPECT_TRUE(holds(log, "Still alive at the end\n Alive Type\n 2 Mesh\n"));
  EXPECT_TRUE(holds(report(job(), {}), " 3.00 s 30.0 100% 2 8.00 M Assembly\n"));
}

TEST(Stages, AddUpToTheWholeInAnyTree) {
  std::mt19937 random(5);
  for (int round = 0; round < 100; ++round) {
    const Profile profile = randomProfile(random, 0);
    FunctionTable functions;
    for (Function function : profile.functions) {
      function.stage = std::array{"", "", "A", "B", "Main"}[random() % 5];
      functions.add(function);
    }
    double sum = 0;
    for (const StageStatistics &stage :
         stageStatistics(StageTable(functions), profile.totals.tree)) {
      sum += stage.total.seconds;
      for (const FunctionStatistics &event : stage.functions)
        EXPECT_LE(event.total.seconds, stage.total.seconds);
    }
    EXPECT_EQ(sum, profile.totals.tree.totals()[rootPath]);
  }
}

TEST(Narrowing, KeepsWhatWasAskedFor) {
  const auto folded = [](ReportOptions options) {
    options.format = "folded";
    return report(job(), options);
  };
  EXPECT_EQ(folded({.scope{.ranks{1}, .stage = "Assembly"}}),
            "assemble 1000000\nassemble;la::dot 2000000\n");
  EXPECT_EQ(folded({.subtree = "dot"}), "la::dot 6000000\nla::dot;la::dot 2000000\n");
  EXPECT_EQ(folded({.view{.sort = SortKey::Name, .maxDepth = 2}}),
            "main 2000000\nmain;assemble 6000000\nmain;solve 12000000\n");
  EXPECT_EQ(folded({.view{.minShare = 0.5}}), "main 8000000\nmain;solve 12000000\n");
  EXPECT_THROW(folded({.scope{.ranks{2}}}), Error);
  EXPECT_THROW(folded({.scope{.threads{1}}}), Error);
  EXPECT_THROW(folded({.scope{.stage = "Solve"}}), Error);
  EXPECT_THROW(folded({.subtree = "absent"}), Error);
}

TEST(Narrowing, FoldsHiddenFunctionsAlsoWithoutDetail) {
  Profile profile = job();
  FunctionTable functions;
  for (Function function : profile.functions) {
    function.hidden = function.name == "la::dot";
    functions.add(function);
  }
  profile.functions = functions;
  EXPECT_TRUE(holds(report(profile, {.format = "folded"}), "main;assemble 6000000\n"));
  profile.processes.clear();
  EXPECT_TRUE(holds(formatSummary(profile), " 3.00 s 30.0 3.00 s 2 assemble\n"));
  EXPECT_FALSE(holds(formatSummary(profile), "dot"));
}

TEST(Findings, TellWaitingFromSlowness) {
  Profile profile = job();
  profile.run.jobSize = 3;
  profile.run.timedCallCost = 0.1;
  profile.run.unmatchedRules = {"/dir/f:1: include a/b"};
  const std::string text = report(profile, {.view{.width = 200}});
  for (const char *part : {"Rank 1 is the slowest: 500 ms above the mean in solve.",
                           "2.50 s per rank (25.0%), most in MPI_Send, where rank 0 waits longest",
                           "only 2 of the job's 3 ranks", "Matched no function: f:1: include a/b",
                           "Measuring cost an estimated 2.70 s per rank (27.0%)"})
    EXPECT_TRUE(holds(text, part)) << part;
  EXPECT_FALSE(holds(report(profile, {.scope{.ranks{0}}}), "holds only"));
}

TEST(Findings, NameTheSlowestThreadOfARegion) {
  Profile profile;
  profile.functions.add({.name = "region", .kind = FunctionKind::OpenMp});
  profile.processes.push_back({.wallTime = 4});
  for (const std::uint32_t number : {0, 1, 2}) {
    CallTree &tree = profile.processes[0].threads.emplace_back(ThreadDetail{.number = number}).tree;
    tree.metrics(tree.child(rootPath, 0)) = timed(number == 1 ? 4 : 1);
  }
  computeTotals(profile);
  EXPECT_TRUE(holds(formatSummary(profile),
                    "Thread 1 is the slowest in region: 4.00 s, against a mean of 2.00 s over 3"));
}

TEST(Formats, ShowEachRank) {
  EXPECT_TRUE(holds(report(job(), {.format = "ranks"}),
                    "Rank 1, process 0, thread 0: call tree\n count total self max min mean stddev "
                    "function\n 1 10.0 s 1.00 s"));
  EXPECT_TRUE(report(job(), {.format = "mathematica"})
                  .starts_with(R"({{{bl3TimerNode["main", 10.000000000, 1, 1.000000000, )"));
  EXPECT_TRUE(holds(report(job(), {.format = "hatchet"}),
                    "[5,0,1.0,1.0,5,1000000.0,0.0,0.0,0.0,0.0],[6,0,3.0,"));
  EXPECT_TRUE(holds(report(job(), {.format = "csv"}),
                    "\n\"MPI_Send\",8,5,5,0,0,0,0,8,0,0,2,2.5,3,1,0,0,8,800,"));
  EXPECT_TRUE(holds(report(job(), {.callers = "dot"}), " 2.00 s 50.0 20 from assemble\n"));
  const std::string xml = report(job(), {.format = "xml", .view{.minShare = 0.25}});
  EXPECT_TRUE(holds(xml, "<name>MPI_Send</name>\n<time>\n<avgvalue>25.000000</"
                         "avgvalue>\n<minvalue>20.000000</minvalue>\n"
                         "<maxvalue>30.000000</maxvalue>\n<minloc>1</minloc>\n<maxloc>0</maxloc>"));
  EXPECT_TRUE(holds(xml, "<name>other</name>\n<time>\n<value>20.000000</value>"));
}

TEST(Formats, KeepNamesAsText) {
  const Profile profile = job(1, "=a;\"b\" & 1");
  EXPECT_TRUE(holds(report(profile, {.format = "csv"}), R"("'=a;""b"" & 1",20,)"));
  EXPECT_TRUE(holds(report(profile, {.format = "folded"}), R"(assemble;=a\x3b"b" &_1 2000000)"));
  EXPECT_TRUE(holds(report(profile, {.format = "mathematica"}), R"(["=a;\"b\" & 1", )"));
  EXPECT_TRUE(holds(report(profile, {.format = "xml"}), R"(<name>=a;"b" &amp; 1</name>)"));
}

TEST(Formats, WriteEmptyAndDeepProfilesOrRefuse) {
  Profile empty;
  computeTotals(empty);
  Profile deep = job(1);
  CallTree &tree = deep.processes[0].threads[0].tree;
  for (PathIndex path = 1, level = 0; level < 10'001; ++level)
    tree.metrics(path = tree.child(path, 3)) = timed(1);
  computeTotals(deep);
  for (const std::string &format : reportFormatNames()) {
    EXPECT_EQ(report(empty, {.format = format}).empty(), format == "folded") << format;
    if (format == "folded" || format == "pprof")
      EXPECT_THROW(report(deep, {.format = format}), Error);
    else
      EXPECT_LT(report(deep, {.format = format}).size(), 10'000'000U) << format;
  }
}

TEST(Diff, ComparesPerRankAndGates) {
  const Profile before = job(1);
  const Profile after = job(3, "la::dot", 2);
  const Comparison comparison = compareProfiles(before, after);
  const std::string text = formatComparison(before, after, comparison, {});
  EXPECT_TRUE(holds(text, " +2.00 s +50.0% 4.00 s 6.00 s +2.00 s 20 60 la::dot\n"));
  EXPECT_TRUE(
      holds(text, " +2.00 s +100.0% 2.00 s 4.00 s +2.00 s 10 30 main > assemble > la::dot\n"));
  EXPECT_FALSE(holds(text, " main\n"));
  EXPECT_TRUE(holds(findRegression(comparison, 10).value_or(""), "the run is slower by 20.0%"));
  EXPECT_TRUE(holds(findRegression(comparison, 30).value_or(""), "la::dot is slower by 50.0%"));
  EXPECT_FALSE(findRegression(comparison, 150));
  EXPECT_FALSE(findRegression(compareProfiles(before, job(1, "renamed")), 0));
}

TEST(Diff, IgnoresChangesWithinTheErrorOfEstimates) {
  const auto withVariance = [](double variance, double slowdown) {
    Profile profile = job(1, "la::dot", slowdown);
    profile.processes[0].threads[0].tree.metrics(3) = {
        .calls = 10, .self = 2 * slowdown, .variance = variance};
    computeTotals(profile);
    return profile;
  };
  EXPECT_FALSE(compareProfiles(withVariance(1, 1), withVariance(1, 2)).byFunction[0].selfChanged);
  EXPECT_TRUE(
      compareProfiles(withVariance(0.1, 1), withVariance(0.1, 2)).byFunction[0].selfChanged);
}

TEST(Suggest, ExcludesOnlyWhatIsCostly) {
  EXPECT_TRUE(holds(suggestFilter(job()), "# No function costs enough"));
  Profile profile = job(2, "V::operator*");
  profile.run.timedCallCost = 0.05;
  const std::string text = suggestFilter(profile);
  EXPECT_TRUE(holds(text, "should save 1.00 s (10.0%)"));
  const Filter filter = Filter::parse(text, "suggested");
  const auto selects = [&](std::string_view name) {
    return filter.select({name, name, name}).selected;
  };
  EXPECT_FALSE(selects("V::operator*"));
  for (const char *name : {"V::operator+", "main", "solve", "assemble"})
    EXPECT_TRUE(selects(name)) << name;
}

TEST(Narrowing, GivesTheSpotsOfWhatIsCutToItsCaller) {
  Profile profile = job(1);
  CallTree &tree = profile.processes[0].threads[0].tree;
  for (PathIndex path = 1; path < tree.size(); ++path)
    tree.metrics(path).spots = {{.spot = path % 2, .seconds = 1}};
  computeTotals(profile);
  prune(profile, 1, 0);
  EXPECT_EQ(profile.totals.tree[1].metrics.spots, (std::vector<SpotTime>{{0, 3}, {1, 4}}));
}

TEST(Narrowing, RefusesAProfileWithoutDetail) {
  Profile profile = job();
  profile.processes.clear();
  EXPECT_THROW(report(profile, {.scope{.stage = "Assembly"}}), Error);
  EXPECT_THROW(report(profile, {.subtree = "solve"}), Error);
  EXPECT_THROW(report(profile, {.format = "csv", .view{.maxDepth = 1}}), Error);
}

TEST(Formats, GiveHatchetThePartsOfSelfTime) {
  Profile profile = job(1);
  profile.processes[0].threads[0].tree.metrics(2).counters.add(Counter::OffCpu, 0.5);
  computeTotals(profile);
  EXPECT_TRUE(holds(report(profile, {.format = "hatchet"}), R"("off_cpu"])"));
}

TEST(MergeCommand, KeepsTheNotesOfEveryFile) {
  MergeOptions options;
  for (const std::uint32_t rank : {1, 0}) {
    Profile profile = job(1);
    profile.processes[0].rank = rank;
    profile.run.notes = {std::to_string(rank)};
    options.output =
        testing::TempDir() + "merge." + std::to_string(getpid()) + profile.run.notes[0];
    std::ofstream(options.files.emplace_back(options.output)) << encodeProfile(profile);
  }
  runMerge(options);
  EXPECT_EQ(readProfile(options.output).run.notes, (std::vector<std::string>{"0", "1"}));
  for (const std::string &file : options.files)
    std::filesystem::remove(file);
}

} // namespace
} // namespace tickwood
