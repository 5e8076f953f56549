#include "common/filter/dialects.h"
#include "common/filter/filter.h"
#include "common/filter/glob.h"
#include "common/filter/scopes.h"
#include "common/text/error.h"

#include <gtest/gtest.h>

#include <random>

#include <fnmatch.h>

namespace tickwood {
namespace {

constexpr FilterSubject refine{.name = "ns::Mesh<double>::refine",
                               .signature = "ns::Mesh<double>::refine(char*, int) const",
                               .symbol = "_ZNK2ns4MeshIdE6refineEPci",
                               .file = "/home/src/app/build/../lib/mesh/mesh.h"};
constexpr FilterSubject sort{.name = "std::sort<Mesh*>",
                             .signature = "void std::sort<Mesh*>(Mesh*, Mesh*)",
                             .symbol = "_ZSt4sortIP4MeshEvT_S2_",
                             .file = "/usr/include/c++/12/bits/stl_algo.h",
                             .isSystem = true};

Selection judge(std::string_view text, const FilterSubject &subject = refine) {
  return Filter::parse(text, "/home/src/app/app.filter").select(subject);
}

bool includes(const std::string &pattern, const FilterSubject &subject = refine) {
  return judge("include " + pattern, subject).selected;
}

std::string errorOf(std::string_view text) {
  try {
    Filter::parse(text, "f");
  } catch (const Error &error) {
    return error.what();
  }
  return "no error";
}

TEST(Filter, LetsTheLastMatchingRuleWin) {
  EXPECT_TRUE(Filter().select(refine).selected);
  EXPECT_FALSE(judge("include ns::*\nexclude *refine").selected);
  EXPECT_EQ(judge("exclude *\ninclude ns::*\nexclude other\nhide *").line, 2U);
}

TEST(Filter, StartsFromNothingAfterAFirstInclude) {
  EXPECT_FALSE(judge("stage A = b\ninclude other").selected);
  EXPECT_TRUE(judge("always other").selected);
  EXPECT_TRUE(judge("exclude other\ninclude another").selected);
}

TEST(Filter, KeepsTrivialFunctionsThatAreNamed) {
  for (const std::string name :
       {"ns::Mesh::refine", "ns::Mesh<double>::refine", "ns::Mesh::refine(char*, int) const",
        "_ZNK2ns4MeshIdE6refineEPci", "ns::Mesh::refine [mesh.h]", "ns::M...fine",
        "...::Mesh<...>::r...ne"})
    EXPECT_TRUE(judge("include " + name + "\ninclude *").keepIfTrivial) << name;
  EXPECT_TRUE(judge("always ns::*").keepIfTrivial);
  EXPECT_FALSE(judge("include ns::*").keepIfTrivial);
  EXPECT_FALSE(judge("always ns::*\nexclude *\ninclude *").keepIfTrivial);
  EXPECT_FALSE(includes("ns::Mesh::refine [esh.h]"));
}

TEST(Filter, MatchesOperators) {
  for (const std::string name : {"V::operator[]", "V::operator*", "operator\"\" _km", "file::f"}) {
    EXPECT_TRUE(judge("include " + name, {.name = name}).keepIfTrivial) << name;
    EXPECT_TRUE(includes('"' + name + "\" # \"note\"", {.name = name})) << name;
  }
  EXPECT_TRUE(includes("*::operator[]", {.name = "V::operator[]"}));
  EXPECT_FALSE(includes("\"V::operator*\"", {.name = "V::operator+"}));
}

TEST(Filter, DoesNotTakeAReturnTypeForANamespace) {
  const FilterSubject make{.name = "make<int>", .signature = "std::string make<int>(int)"};
  EXPECT_FALSE(includes("std::*", make));
  EXPECT_TRUE(includes("std::string make*", make));
}

TEST(Filter, SelectsSystemFunctionsOnlyOnRequest) {
  EXPECT_FALSE(Filter().select(sort).selected);
  for (const char *pattern : {"*", "*::*", "*Mesh*", "file:*", "file:*.h", "file:include/*"})
    EXPECT_FALSE(includes(pattern, sort)) << pattern;
  for (const char *pattern : {"std::sort*", "std::sort", "*sort", "file:/usr/*", "file:bits/*"})
    EXPECT_TRUE(includes(pattern, sort)) << pattern;
}

TEST(Filter, MatchesFilesFromAnyDirectoryOfTheProject) {
  for (const std::string pattern : {"lib/*", "./lib/", "mesh", "mesh.h", "*.h", "/home/*",
                                    "../app/lib/*", "\"mesh/mesh.h\"", "*/lib/*"})
    EXPECT_TRUE(includes("file:" + pattern)) << pattern;
  for (const std::string pattern : {"src/*", "build/*", "ib/*", "/lib/*", "\"*.h\""})
    EXPECT_FALSE(includes("file:" + pattern)) << pattern;
}

TEST(Filter, WarnsOfWhatItCannotJudge) {
  const Filter filter = Filter::parse("include f g\nexclude file:x.h", "f");
  ASSERT_EQ(filter.warnings(true).size(), 1U);
  EXPECT_TRUE(filter.warnings(true)[0].starts_with("f:1: 'f g' is read as one pattern"));
  EXPECT_TRUE(filter.warnings(false).back().starts_with("f:2: without line tables"));
}

TEST(Filter, GivesDeclaredFunctionsHooksUnlessTheyAreExcludedByName) {
  for (const std::string rule : {"stage S = *refine", "mark ns::*", "args class:ns::Mesh"}) {
    EXPECT_TRUE(judge(rule + "\nexclude *").keepIfTrivial) << rule;
    EXPECT_FALSE(judge("exclude ns::Mesh::refine\nexclude *\n" + rule).selected) << rule;
  }
  EXPECT_FALSE(judge("exclude *\nclass C = *\nhide *").selected);
  EXPECT_FALSE(judge("mark *", sort).selected);
  EXPECT_TRUE(Filter::parse("stage S = f\nhide g", "f").keeps(sort));
}

TEST(Filter, MatchesClasses) {
  EXPECT_EQ(defaultClass("ns::Mesh<a::b>::refine(int)::$_0::operator()"), "ns::Mesh");
  EXPECT_EQ(defaultClass("A::operator b::C [parallel at line 3]"), "A");
  EXPECT_EQ(defaultClass("main"), "");
  EXPECT_FALSE(judge("exclude class:ns::Mesh").selected);
  EXPECT_TRUE(judge("exclude class:ns::Mesh\nclass Grids = ns::*").selected);
  EXPECT_TRUE(includes("class:Grids", {.name = "f", .eventClass = "Grids"}));
  const Filter filter = Filter::parse("hide class:B b\nclass A = *\nclass B b = file:mesh", "f");
  EXPECT_EQ(filter.declarations(refine).eventClass, "B b");
  EXPECT_TRUE(filter.declarations(refine).hidden);
  EXPECT_FALSE(filter.declarations(sort).hidden);
  EXPECT_EQ(filter.matchingRules(sort), std::vector<std::uint32_t>{1});
  EXPECT_EQ(filter.describeRule(2), "f:3: class B b = file:mesh");
}

TEST(Filter, FindsWhatCreatesAndDestroysObjects) {
  const Filter filter =
      Filter::parse("objects n::V\nobjects n::V<int>\nobjects Mat = mat_new* mat_free", "f");
  EXPECT_EQ(filter.declarations({.name = "n::V<int>::V<n::V<x>>", .symbol = "C2"}).creates,
            "n::V<int>");
  EXPECT_EQ(filter.declarations({.name = "n::V<char>::~V"}).destroys, "n::V");
  EXPECT_EQ(filter.declarations({.name = "n::V<char>::size"}).creates, "");
  EXPECT_EQ(filter.declarations({.name = "mat_new_like"}).creates, "Mat");
  EXPECT_EQ(filter.declarations({.name = "mat_free"}).destroys, "Mat");
  EXPECT_EQ(filter.describeRule(3), "f:3: objects Mat = ... mat_free");
}

TEST(FilterParser, ReadsAFileHoweverItWasSaved) {
  const std::vector<Rule> clean =
      parseNativeFilter("exclude file:a/*\n\nclass Linear algebra = blas_*\n", "f").rules;
  ASSERT_EQ(clean.size(), 2U);
  EXPECT_EQ(clean[1], (Rule{RuleKind::Class, 3, "Linear algebra", {.text = "blas_*"}}));
  EXPECT_EQ(clean, parseNativeFilter("\xef\xbb\xbf EXCLUDE\tFile: a/* # x\r\n # y\r"
                                     "Class  Linear\xc2\xa0\talgebra=blas_*# z",
                                     "f")
                       .rules);
}

TEST(FilterParser, NamesTheLineAndTheCause) {
  using namespace std::string_view_literals;
  EXPECT_TRUE(errorOf("\r\nexlude f").starts_with("f:2: unknown rule 'exlude'; a line starts"));
  EXPECT_EQ(errorOf("include # f"), "f:1: 'include' needs a pattern, such as solver::*");
  EXPECT_EQ(errorOf("stage f"), "f:1: 'stage' needs a name; write 'stage NAME = PATTERN'");
  EXPECT_EQ(errorOf("mark \"f"), "f:1: the closing quote is missing");
  EXPECT_TRUE(errorOf("\xff\xfei\0n\0"sv).ends_with("save it as UTF-8"));
  EXPECT_THROW(Filter::load("/no/such.filter"), Error);
  EXPECT_THROW(Filter::load("/"), Error);
}

TEST(Glob, AgreesWithFnmatchAloneAndIndexed) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  const auto draw = [&](const std::vector<std::string> &parts) {
    std::string text;
    for (auto count = 1 + random() % 6; count > 0; --count)
      text += parts[random() % parts.size()];
    return text;
  };
  for (int round = 0; round < 5000; ++round) {
    const std::string glob = draw({"a", "b", "*", "*", "?", "[a-b]", "[!a]", "[*]"});
    const std::string text = draw({"a", "b", "c"});
    const bool expected = fnmatch(glob.c_str(), text.c_str(), 0) == 0;
    ASSERT_EQ(matchGlob(glob, text), expected) << glob << ' ' << text;
    ASSERT_EQ(includes(glob, {.name = text}), expected) << glob << ' ' << text;
  }
}

TEST(Glob, NeverBacktracks) {
  const std::string text(500'000, 'a');
  EXPECT_FALSE(matchGlob("*a*a*a*a*a*a*a*a*a*a*a*a*b*", text));
  EXPECT_FALSE(matchGlob('*' + text.substr(250'000) + "b*", text));
}

TEST(Glob, IsFoundAmongManyThatShareTheirLongestPart) {
  std::string rules;
  for (int line = 1; line <= 100; ++line)
    rules += "include a_library::detail::*::f" + std::to_string(line) + "_*\n";
  const Filter filter = Filter::parse(rules, "f");
  for (unsigned line = 1; line <= 100; ++line)
    EXPECT_EQ(filter.select({.name = "a_library::detail::A::f" + std::to_string(line) + "_x"}).line,
              line);
  EXPECT_FALSE(filter.select({.name = "other::A::f50_x"}).selected);
}

} // namespace
} // namespace tickwood
