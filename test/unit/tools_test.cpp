#include "common/model/merge.h"
#include "tools/compiler_command.h"
#include "tools/report/formats.h"
#include "tools/report/why.h"

#include <gtest/gtest.h>
#include <rapidjson/reader.h>

#include <iterator>
#include <sstream>

namespace tickwood {
namespace {

constexpr std::string_view plugin =
    "--start-no-unused-arguments -fpass-plugin=/p/libtickwood-pass.so "
    "-gline-tables-only -idirafter/include --end-no-unused-arguments";
constexpr std::string_view runtime = "-L/p -Xlinker -rpath -Xlinker /p -ltickwood";

/// The command with the two groups of flags as PLUGIN and RUNTIME.
std::string launched(const std::string &command) {
  std::istringstream words(command);
  std::string line;
  for (const std::string &word :
       instrumentedCommand({std::istream_iterator<std::string>(words), {}}, "/p"))
    line += (line.empty() ? "" : " ") + word;
  for (const auto &[flags, name] : {std::pair{plugin, "PLUGIN"}, std::pair{runtime, "RUNTIME"}})
    if (const std::size_t at = line.find(flags); at != std::string::npos)
      line.replace(at, flags.size(), name);
  return line;
}

TEST(CompilerCommand, LinksTheRuntimeOnlyWhenLinking) {
  EXPECT_EQ(launched("cc a.c"), "cc a.c PLUGIN RUNTIME");
  EXPECT_EQ(launched("ccache cc -g -c a.c"), "ccache cc PLUGIN -g -c a.c");
  EXPECT_EQ(launched("cc -Xlinker -S a.o"), "cc PLUGIN -Xlinker -S a.o RUNTIME");
  EXPECT_EQ(launched("cc -x c-header a -o a.pch"), "cc PLUGIN -x c-header a -o a.pch");
  EXPECT_EQ(launched("cc -include a.h a.c -o h"), "cc PLUGIN -include a.h a.c -o h RUNTIME");
  EXPECT_EQ(launched("cc -O2 h"), "cc PLUGIN -O2 h RUNTIME");
  EXPECT_EQ(launched("cc -I inc --version"), "cc -I inc --version");
}

TEST(CompilerCommand, PutsTheRuntimeBeforeMpi) {
  EXPECT_EQ(launched("cc -O2 a.o -lmpi"), "cc PLUGIN -O2 a.o -ltickwood -lmpi RUNTIME");
  EXPECT_EQ(launched("cc a.o /l/libmpich.so -g"),
            "cc a.o PLUGIN -ltickwood /l/libmpich.so -g RUNTIME");
}

TEST(CompilerCommand, FindsWhatStandsBeforeTheCompiler) {
  EXPECT_EQ(prefixLength({"/usr/bin/env", "-u", "CC", "A=b", "cc", "-DA=b"}), 4U);
  EXPECT_EQ(prefixLength({"timeout", "-k", "5", "1m", "nice", "cc"}), 4U);
  EXPECT_EQ(prefixLength({"env", "A=b"}), 0U);
  EXPECT_EQ(prefixLength({"ccache", "cc"}), 0U);
}

TEST(CompilerCommand, ReplacesTheHostCompilerOfNvcc) {
  std::vector<std::string> command{"ccache", "nvcc", "-ccbin", "a", "x.cu", "--compiler-bindir=b"};
  EXPECT_EQ(replaceHostCompiler(command, "ours"), "b");
  EXPECT_EQ(command, (std::vector<std::string>{"ccache", "nvcc", "-ccbin", "ours", "x.cu"}));
}

/// Two ranks, on which `main` calls `ns::f` and that calls itself, `depth` levels in all.
Profile sampleProfile(int depth) {
  Profile profile;
  profile.functions.add({.id = 1, .name = "main", .file = "bad\xff.c", .hooked = true});
  profile.functions.add({.id = 2, .name = "ns::f", .hooked = true});
  profile.functions.add({.id = 3, .name = "ns::idle", .hooked = true});
  profile.functions.add({.id = 4, .name = "V<int>::dot", .file = "v.h", .line = 7, .folded = true});
  for (const std::uint32_t rank : {0, 1}) {
    CallTree tree;
    PathIndex path = tree.child(rootPath, 0);
    tree.metrics(path) = {.calls = 1, .self = 1, .timed = {.count = 1}};
    for (int level = 1; level < depth; ++level) {
      path = tree.child(path, 1);
      tree.metrics(path) = {.calls = 10, .self = 1.0 + rank, .variance = 0.0625};
    }
    profile.processes.push_back({.rank = rank, .threads{ThreadDetail{.tree = tree}}});
  }
  computeTotals(profile);
  return profile;
}

/// Also checks that it is JSON, in UTF-8.
std::string jsonOf(const Profile &profile) {
  std::ostringstream out;
  writeJson(profile, {}, out);
  std::string json = out.str();
  rapidjson::StringStream stream(json.c_str());
  rapidjson::BaseReaderHandler<> handler;
  constexpr unsigned flags = rapidjson::kParseIterativeFlag | rapidjson::kParseValidateEncodingFlag;
  EXPECT_FALSE(rapidjson::Reader().Parse<flags>(stream, handler).IsError());
  return json;
}

TEST(JsonReport, SumsOverRanks) {
  const std::string json = jsonOf(sampleProfile(3));
  for (const char *part :
       {R"({"ranks":2,)", R"("functions":[{"name":"ns::f","id":1,"calls":40,"total":6.0,)",
        R"("timed_calls":0,"estimated":true,"error":1.0,)",
        R"("rank_total":{"min":2.0,"mean":3.0,"max":4.0,"min_rank":0,"max_rank":1})",
        R"("tree":[{"name":"main","id":0,"calls":2,"total":8.0,"self":2.0,)",
        R"("timed_calls":2,"estimated":false,"error":0.0,)",
        R"("thread_count":1,"tree":[{"name":"main","id":0,"calls":1,"total":5.0,)"})
    EXPECT_NE(json.find(part), std::string::npos) << part << " is not in " << json;
  EXPECT_EQ(json.find("idle"), std::string::npos);
}

TEST(JsonReport, WritesEmptyAndDeepTrees) {
  EXPECT_TRUE(jsonOf({}).ends_with("\"tree\":[],\"stages\":[],\"objects\":[],\"processes\":[]}\n"));
  EXPECT_TRUE(jsonOf(sampleProfile(20'000)).ends_with("]}]}\n"));
}

TEST(Why, TellsTheReasonsApart) {
  const Profile profile = sampleProfile(2);
  const auto says = [&](const std::string &name, std::string_view part) {
    const std::string text = explainFunction(profile, name);
    return testing::AssertionResult(text.find(part) != std::string::npos) << text;
  };
  EXPECT_TRUE(says("ns::f", "with 20 calls taking about 3.00 s"));
  EXPECT_TRUE(says("idle", "never called"));
  EXPECT_TRUE(says("dot", "V::dot (v.h:7)\n  It is trivial"));
  EXPECT_TRUE(says("dot", "always V::dot\n"));
  EXPECT_TRUE(says("ot", "was not compiled in"));
}

} // namespace
} // namespace tickwood
