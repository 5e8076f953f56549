#include "common/analysis/display_names.h"
#include "common/filter/filter.h"
#include "common/text/demangling.h"
#include "common/text/name_forms.h"
#include "common/text/text.h"

#include <gtest/gtest.h>

#include <set>

namespace tickwood {
namespace {

using Strings = std::vector<std::string>;

Function declared(const std::string &name, const std::string &parameters = "",
                  const std::string &file = "/p/a.cpp", const std::string &symbol = "") {
  return {.name = name,
          .signature = name + parameters,
          .symbol = symbol.empty() ? "_Z" + name + parameters : symbol,
          .file = file};
}

/// Also checks that the names differ, and that each selects its function in a filter.
Strings namesOf(const std::vector<Function> &functions) {
  FunctionTable table;
  std::vector<FunctionIndex> all;
  for (Function function : functions) {
    function.id = all.size();
    all.push_back(table.add(function));
  }
  Strings names = displayNames(table, all, all, 40);
  EXPECT_EQ(std::set(names.begin(), names.end()).size(), names.size());
  for (const FunctionIndex index : all) {
    const Function &function = table[index];
    EXPECT_TRUE(Filter::parse("include " + names[index], "f")
                    .select({function.name, function.signature, function.symbol, function.file})
                    .keepIfTrivial)
        << names[index];
  }
  return names;
}

TEST(ShortName, OfASymbolLacksTheReturnType) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"_ZNK4TileIiEclImEEvT_", "Tile::operator()"},
      {"_ZN2ns4findIiEEPKjT_", "ns::find"},
      {"_ZSt4sortIPiESt4pairIT_mES2_", "std::sort"},
      {"_ZN1AnwIiEEPvmT_", "A::operator new"},
      {"_ZN1AUt_1fEv", "A::{unnamed type#1}::f"}};
  for (const auto &[symbol, name] : cases)
    EXPECT_EQ(shortSymbolName(demangledName(symbol).value_or("")), name) << symbol;
}

TEST(ShortName, DropsWhatTheSourceDoesNotSpell) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"(anonymous namespace)::Mesh<std::pair<int, int>>::name[abi:cxx11]", "Mesh::name"},
      {"std::__cxx11::list<void (*)(A<(1) > (2)>)>::size", "std::list::size"},
      {"A<N < 3, &B::operator<, &B::operator->>::f", "A::f"},
      {"A<int>::operator<<<int>", "A::operator<<"},
      {"A::operator<<int>", "A::operator<"},
      {"A::operator<=>", "A::operator<=>"},
      {"A::operator()<int>", "A::operator()"},
      {"A::operator new[]", "A::operator new[]"},
      {"main::$_0::operator()", "main::{lambda1}"},
      {"A::f(int (*)()) const::'lambda0'(B<int>)::operator()<int>", "A::f::{lambda2}"},
      {"f()::'lambda'()::operator()() const::'lambda'()::operator()", "f::{lambda1}::{lambda1}"},
      {"void A::f<int>(int)::'lambda'()::operator()", "A::f::{lambda1}"},
      {"std::pair<int, int> const& f<int>() const::$_1::operator()", "f::{lambda2}"},
      {"decltype(g(fp)) f<int>(int)::Local::run", "f::Local::run"},
      {"auto f()::$_0::operator()<int>(int) const::'lambda'()::operator()",
       "f::{lambda1}::{lambda1}"},
      {"bool operator<<int>(A, B)::'lambda'()::operator()", "operator<::{lambda1}"},
      {"A::operator unsigned long() const::'lambda'()::operator()",
       "A::operator unsigned long::{lambda1}"},
      {"void A::operator()<int>(int)::'lambda'()::operator()", "A::operator()::{lambda1}"},
      {"main::$_0::__invoke", "main::{lambda1 by pointer}"},
      {"f()::'lambda0'(int)::__invoke", "f::{lambda2 by pointer}"},
      {"$_0::size", "$_0::size"},
      {"(other paths)", "(other paths)"},
      {"<unknown>", "<unknown>"},
  };
  for (const auto &[name, expected] : cases)
    EXPECT_EQ(shortName(name), expected);
  EXPECT_EQ(shortName("run<int, void f<char>(char)::$_0>", TemplateArguments::Keep),
            "run<int, f<char>::{lambda1}>");
}

TEST(Printable, EscapesControlCharactersAndStrayBytes) {
  EXPECT_EQ(printable("größe"), "größe");
  EXPECT_EQ(printable("a\n\x1b"), "a\\n\\x1b");
  EXPECT_EQ(printable("a\xff-\xc3"), "a\\xff-\\xc3");
  EXPECT_EQ(printable(R"(größe "a\b")"), R"(größe "a\b")");
  EXPECT_EQ(printable(printable("ö\n")), "ö\\n");
  EXPECT_EQ(elide("ööööööö", 9), "ö...ö");
}

TEST(DisplayNames, AddBackOnlyWhatTellsNamesakesApart) {
  EXPECT_EQ(namesOf({declared("V<int>::dot", "()"), declared("V<float>::dot", "()"),
                     declared("V<int>::norm", "()"), declared("f", "(std::vector<int>&)"),
                     declared("f", "(char*, ...)"), declared("g", "", "/p/a.c"),
                     declared("g", "", "/p/x/b.c"), declared("g", "", "/p/y/b.c")}),
            (Strings{"V<int>::dot", "V<float>::dot", "V::norm", "f(vector&)", "f(char*, ...)",
                     "g [a.c]", "g [x/b.c]", "g [y/b.c]"}));
}

TEST(DisplayNames, LeaveOutMiddleScopesFirst) {
  EXPECT_EQ(namesOf({declared("library::a_versioned_namespace_v3::detail::Lexer<int>::scan")}),
            Strings{"library::...::detail::Lexer::scan"});
}

TEST(DisplayNames, KeepTheFunctionAndTheArgumentThatDiffers) {
  const std::string type = "la::Expression<la::Block<double, -1, -1>, la::Block<double, -1, -1>>";
  EXPECT_EQ(namesOf({declared("Op<3, " + type + ">::eval"), declared("Op<4, " + type + ">::eval"),
                     declared("put<" + type + ", int, 0>"), declared("put<" + type + ", long, 0>"),
                     declared("add<" + type + ">"), declared("add<la::Matrix<" + type + ">>"),
                     declared("a_library::a_class_with_a_long_name::and_its_method")}),
            (Strings{"Op<3, ...>::eval", "Op<4, ...>::eval", "put<..., int, ...>",
                     "put<..., long, ...>", "add<la::Expression<...>>", "add<la::Matrix<...>>",
                     "...::a_class_with_a_long_name::and_its_method"}));
}

TEST(DisplayNames, LeaveTheTextOfARegionAlone) {
  EXPECT_EQ(namesOf({{.name = "read <config>", .kind = FunctionKind::Region},
                     {.name = "fill vector<int> f()::x", .kind = FunctionKind::Stage}}),
            (Strings{"read <config>", "fill vector<int> f()::x"}));
}

TEST(DisplayNames, StayShortAndDistinctWhateverTheNames) {
  const std::string huge(250'000, 'x');
  const std::string first = huge + 'a' + huge;
  const std::string second = huge + 'b' + huge;
  for (const std::string &name :
       namesOf({declared(first), declared(second), declared("A::~A", "()", "/a.h", "_ZN1AD0Ev"),
                declared("A::~A", "()", "/a.h", "_ZN1AD2Ev"), declared("same"), declared("same"),
                declared("bad\xff\n"), declared(std::string(100'000, '<'))}))
    EXPECT_LE(name.size(), 120U);
}

TEST(DisplayNames, KeepThePlaceOfALaunch) {
  FunctionTable table;
  Function launch =
      declared("solver::hydro::Level::advanceWithAVeryLongName [forAll at advance_level.cpp:320]");
  launch.kind = FunctionKind::Kernel;
  const std::vector<FunctionIndex> all{table.add(launch)};
  EXPECT_TRUE(displayNames(table, all, all, 30)
                  .front()
                  .ends_with("LongName [forAll at advance_level.cpp:320]"));
}

TEST(DisplayNames, PreferALongNameOrALineToADigestOrANumber) {
  const std::string launch =
      "amrex::launch<amrex::Box<3>, AmrCoreAdvection::DefineVelocityAtLevel()::";
  EXPECT_EQ(namesOf({declared(launch + "$_0>"), declared(launch + "$_1>")})[1],
            "amrex::launch<..., AmrCoreAdvection::DefineVelocityAtLevel::{lambda2}>");
  std::vector overloads(2, declared("Array::at"));
  overloads[0].line = 131;
  overloads[1].line = 140;
  EXPECT_EQ(namesOf(overloads), (Strings{"Array::at [a.cpp:131]", "Array::at [a.cpp:140]"}));
}

} // namespace
} // namespace tickwood
