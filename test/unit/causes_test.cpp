#include "common/model/merge.h"
#include "common/text/hash.h"
#include "test/unit/report_text.h"
#include "test/unit/timed_metrics.h"
#include "tools/report/source_files.h"
#include "tools/suggest.h"

#include <filesystem>
#include <fstream>

#include <sys/stat.h>
#include <unistd.h>

namespace tickwood {
namespace {

constexpr std::string_view eosSource = "void eos() {\n"
                                       "  for (int i = 0; i < n; ++i) {\n"
                                       "    p[i] = pow(rho[i], gamma);\n"
                                       "    sum += p[i];\n"
                                       "  }\n"
                                       "  for (int i = 0; i < n; ++i)\n"
                                       "    puts(\"</script>\");\n"
                                       "}\n";

/// Of 10 s, eos takes 6 below main and 2 below check, and check sleeps for 2.
class CausesTest : public testing::Test {
protected:
  void SetUp() override {
    std::filesystem::create_directories(directory);
    save(eosSource);
    for (const char *name : {"main", "check", "eos"})
      profile.functions.add({.id = stableHash(name), .name = name, .file = file, .line = 1});
    const Spot inScalarLoop{.loopLine = 2, .vectorWidth = 1, .whyScalar = "it makes a call"};
    Spot call = inScalarLoop;
    call.outside = "pow";
    call.library = "libm";
    Metrics direct = timed(6);
    sample(direct, 3, call, 3.1);
    sample(direct, 4, inScalarLoop, 1.9);
    Metrics checking = timed(2);
    sample(checking, 7, {.loopLine = 6, .vectorWidth = 4}, 2);
    Metrics sleeping = timed(2);
    sleeping.counters.add(Counter::OffCpu, 2);
    const PathIndex main = tree.add(rootPath, 0, timed(0));
    eos = tree.add(main, 2, direct);
    tree.add(tree.add(main, 1, sleeping), 2, checking);
  }

  void TearDown() override { std::filesystem::remove_all(directory); }

  void save(std::string_view text) const { std::ofstream(file) << text; }

  void sample(Metrics &metrics, std::uint32_t line, Spot spot, double seconds) {
    spot.file = spot.loopFile = file;
    spot.line = line;
    spot.fileHash = stableHash(eosSource);
    addSpotTimes(metrics.spots, {{spot.identify(), seconds}});
    profile.spots[spot.id] = spot;
  }

  std::string shown(ReportOptions options, std::uint32_t ranks = 1) {
    profile.processes.clear();
    for (std::uint32_t rank = 0; rank < ranks; ++rank)
      profile.processes.push_back({.rank = rank, .wallTime = 10, .threads{{.tree = tree}}});
    computeTotals(profile);
    options.view.width = 200;
    return report(profile, options);
  }

  std::string directory = testing::TempDir() + "causes-" + std::to_string(getpid());
  std::string file = directory + "/eos.c";
  Profile profile;
  CallTree tree;
  PathIndex eos = rootPath;
};

TEST_F(CausesTest, TheSummaryNamesTheThreeLargest) {
  const std::string text = shown({});
  EXPECT_TRUE(holds(text, "Findings\n 31% in pow (libm), called at eos.c:3.\n"
                          " The loop at eos.c:6 takes 20% and is vectorised, 4 wide.\n"
                          " 20% is blocked in check, off the CPU"));
  EXPECT_FALSE(holds(text, "eos.c:2"));
  EXPECT_FALSE(holds(text, "sharing"));
  EXPECT_TRUE(holds(shown({.subtree = "eos"}),
                    "The loop at eos.c:2 takes 62% and is not vectorised: it makes a call."));
}

TEST_F(CausesTest, WaitingForACoreIsNotBlocking) {
  tree.metrics(eos).counters.add(Counter::OffCpu, 3);
  tree.metrics(eos).counters.add(Counter::Preempted, 3);
  const std::string text = shown({}, 2);
  EXPECT_TRUE(holds(text, "30% of the time went on waiting for a core"));
  EXPECT_TRUE(holds(text, "ranks were sharing cores"));
  EXPECT_FALSE(holds(text, "blocked in eos"));
  EXPECT_TRUE(holds(shown({.format = "lines"}, 2), "include 3.00 s of waiting for a core"));
}

TEST_F(CausesTest, LinesStandUnderTheirPathsAndAddUp) {
  const std::string text = shown({.format = "lines"}, 2);
  EXPECT_TRUE(holds(text, " 5.00 s 50.0 eos.c:2, not vectorised: it makes a call\n"
                          " 2.00 s 20.0 eos.c:6, vectorised, 4 wide\n"));
  EXPECT_TRUE(holds(text, " 3.10 s 31.0 libm\n 3.10 s 31.0 pow\n"));
  EXPECT_TRUE(holds(text, "eos: 6.00 s self, 60.0%\n Path: main > eos\n"));
  EXPECT_TRUE(holds(text, " 5.00 s 50.0 Loop, not vectorised: it makes a call\n"
                          " 2 | for (int i = 0; i < n; ++i) {\n"
                          " 3.10 s 31.0 3 | p[i] = pow(rho[i], gamma);\n"
                          " 3.10 s 31.0 in pow (libm)\n"
                          " 1.90 s 19.0 4 | sum += p[i];\n"
                          " 1.00 s 10.0 On the CPU, but not placed by any sample\n"));
  EXPECT_TRUE(holds(text, "Path: main > check > eos\n"));
  EXPECT_TRUE(holds(text, " 2.00 s 20.0 Blocked, off the CPU\n"));
  EXPECT_FALSE(holds(text, "changed"));
}

TEST_F(CausesTest, LinesObeyTheOptions) {
  EXPECT_FALSE(holds(shown({.format = "lines", .subtree = "check"}), "pow"));
  EXPECT_FALSE(holds(shown({.format = "lines", .view{.topFunctions = 1}}), "check"));
  const std::string coarse = shown({.format = "lines", .view{.minShare = 0.25}});
  EXPECT_TRUE(holds(coarse, " 1.90 s 19.0 On other lines\n"));
  EXPECT_FALSE(holds(coarse, "sum +="));
  EXPECT_TRUE(holds(shown({.format = "lines", .view{.minShare = 0.7}}),
                    "eos: 8.00 s self, 80.0%\n Over 2 paths, most on main > eos\n"));
}

TEST_F(CausesTest, LinesSayWhatBecameOfTheSource) {
  save("// A new first line.\n" + std::string(eosSource));
  EXPECT_TRUE(holds(shown({.format = "lines"}), "the source has changed since the build"));
  std::filesystem::remove(file);
  EXPECT_TRUE(holds(shown({.format = "lines"}), "(the source was not found)"));
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  EXPECT_TRUE(holds(shown({.format = "lines"}), " 1.90 s 19.0 4 |\n"));
}

TEST_F(CausesTest, SourceReadsTheSameHoweverItWasSaved) {
  save("\xef\xbb\xbf"
       "a\tb \r\n\"\xc3\xa9\" \x1b\rlast");
  SourceFiles sources({});
  const SourceFile &source = sources.find(file);
  EXPECT_EQ(source.line(1), "a       b");
  EXPECT_EQ(source.line(2), "\"\xc3\xa9\" \\x1b");
  EXPECT_EQ(source.line(3), "last");
  EXPECT_EQ(source.line(4), "");
  std::filesystem::copy(file, directory + "/key");
  EXPECT_TRUE(sources.find(directory + "/key").lines.empty());
}

TEST_F(CausesTest, JsonSumsOverPathsAndRanks) {
  profile.run.notes = {"./app has no \"lines\"."};
  const std::string json = shown({.format = "json"}, 2);
  EXPECT_TRUE(holds(json, R"("./app has no \"lines\".",)"));
  EXPECT_TRUE(holds(json, R"("31% in pow (libm), called at eos.c:3.",)"));
  EXPECT_TRUE(holds(json, R"("line":3,"self":6.2,)"));
  EXPECT_TRUE(
      holds(json, R"("line":2,"vectorised":false,"reason":"it makes a call","self":10.0,)"));
  EXPECT_TRUE(holds(json, R"("line":6,"vectorised":true,"width":4,"self":4.0,)"));
  EXPECT_TRUE(holds(json, R"("outside":[{"name":"pow","library":"libm","self":6.2,)"));
  EXPECT_TRUE(holds(json, R"("off_cpu":4.0)"));
}

TEST_F(CausesTest, WhyPointsToTimeOutside) {
  EXPECT_TRUE(holds(shown({.why = "pow"}), "Samples found about 3.10 s in pow (libm).\n"));
  EXPECT_FALSE(holds(shown({.why = "exp"}), "Samples"));
}

TEST_F(CausesTest, NoFilterSavesMoreThanTheRecordedOverhead) {
  tree.metrics(eos).calls = 4'000'000'000;
  shown({});
  EXPECT_TRUE(holds(suggestFilter(profile), "should save 4.00 s"));
  profile.totals.overhead = 1;
  EXPECT_TRUE(holds(suggestFilter(profile), "should save 1.00 s"));
  profile.totals.overhead = 0.01;
  EXPECT_FALSE(holds(suggestFilter(profile), "exclude"));
}

TEST_F(CausesTest, FlopsAndBytesGiveRates) {
  Counters &counters = tree.metrics(eos).counters;
  counters.add(Counter::Flops, 12e9);
  counters.add(Counter::LoadedBytes, 72e9);
  counters.add(Counter::StoredBytes, 24e9);
  EXPECT_TRUE(holds(shown({}), "eos runs at 1.50 Gflop/s, 12.0 GB/s, 0.125 flops a byte."));
  EXPECT_TRUE(holds(shown({.format = "lines"}), "2.00 Gflop/s, 16.0 GB/s, 0.125 flops a byte\n"));
  EXPECT_TRUE(holds(shown({.format = "stages"}), " 1500 12.0 0.125 eos\n"));
}

} // namespace
} // namespace tickwood
