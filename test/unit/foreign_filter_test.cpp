#include "common/filter/filter.h"
#include "common/text/error.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <span>

namespace tickwood {
namespace {

constexpr std::array<FilterSubject, 7> program{{
    {"main", "main", "main", "/p/src/main.c"},
    {"init", "init", "init", "/p/src/init.c"},
    {"Atom::pack", "Atom::pack(int, double*)", "_ZN4Atom4packEiPd", "/p/lib/atom.cpp"},
    {"Atom::pack", "Atom::pack(Box const&)", "_ZN4Atom4packERK3Box", "/p/lib/atom.cpp"},
    {"swap<int>", "void swap<int>(int**, long)", "_Z4swapIiEvPPT_l", "/p/lib/swap.h"},
    {"grid::fill", "grid::fill", "_QMgridPfill", "/p/src/grid.f90"},
    {"std::sort<int*>", "void std::sort<int*>(int*, int*)", "_ZSt4sortIPiEvT_S1_", "/usr/a.h", "",
     true},
}};

constexpr std::array<FilterSubject, 6> fortranProgram{{
    {"fem", "fem", "_QQmain", "/p/a.f90"},
    {"cofin", "cofin", "cofin_", "/p/a.f90"},
    {"lists::find", "lists::find", "_QMlistsPfind", "/p/a.f90"},
    {"lists::find::swap", "lists::find::swap", "_QMlistsFfindPswap", "/p/a.f90"},
    {"fem::show", "fem::show", "_QFPshow", "/p/a.f90"},
    {"swap", "swap", "swap", "/p/b.c"},
}};

/// The positions in `functions` of the selected ones.
std::string selectedBy(const std::string &text,
                       std::span<const FilterSubject> functions = program) {
  const Filter filter = Filter::parse(text, "f");
  std::string digits;
  for (std::size_t index = 0; index < functions.size(); ++index)
    if (filter.select(functions[index]).selected)
      digits += std::to_string(index);
  return digits;
}

std::string regions(const std::string &rules) {
  return "SCOREP_REGION_NAMES_BEGIN\n" + rules + "\nSCOREP_REGION_NAMES_END\n";
}

std::string list(const std::string &kind, const std::string &entries) {
  return "BEGIN_" + kind + "_LIST\n" + entries + "\nEND_" + kind + "_LIST\n";
}

std::string firstWarning(const std::string &text) {
  return Filter::parse(text, "f").warnings(true).at(0);
}

TEST(ScorePFilter, JudgesFilesAndRegionsApart) {
  EXPECT_EQ(selectedBy(regions("INCLUDE main")), "012345");
  EXPECT_EQ(selectedBy(regions("EXCLUDE *\nINCLUDE main\n  Atom::* std::sort")), "0236");
  EXPECT_EQ(selectedBy("SCOREP_FILE_NAMES_BEGIN EXCLUDE */src/* INCLUDE main.c\n"
                       "SCOREP_FILE_NAMES_END\n" +
                       regions("EXCLUDE swap INCLUDE init")),
            "023");
  EXPECT_EQ(selectedBy(regions("EXCLUDE MANGLED _ZN4Atom4packEiPd swap EXCLUDE _Z4* init")),
            "0345");
}

TEST(ScorePFilter, ReadsSignaturesAsGccPrintsThem) {
  EXPECT_EQ(selectedBy(regions("EXCLUDE int*Atom::pack(int,*real_t*) void*init(int)")), "0345");
  EXPECT_EQ(selectedBy(regions(R"(EXCLUDE int\ Atom::pack(const\ Box&))")), "01245");
  EXPECT_EQ(selectedBy(regions(R"(EXCLUDE void\ swap(T**,\ long\ int)\ [with\ T\ =\ int])")),
            "01235");
  EXPECT_EQ(selectedBy(regions("EXCLUDE Atom::pack(Mesh&) Atom::pack() Atom::*init()")), "012345");
}

TEST(TauFilter, FollowsEachDialectsPrecedence) {
  EXPECT_EQ(selectedBy(list("INCLUDE", "void init(double **, int) C\n\"#pack#\"\n#main") +
                       list("EXCLUDE", "int Atom::pack(int, double *)")),
            "13");
  EXPECT_EQ(selectedBy(list("INCLUDE", "int main(#) C") + list("EXCLUDE", "int m#")), "");
  EXPECT_EQ(selectedBy(list("INCLUDE", "main\n#::pack(#)\nvoid swap<#>(#**, long)\nGRID::FILL") +
                       list("EXCLUDE", "m#\nAtom::pack(int, double*)")),
            "0345");
  EXPECT_EQ(selectedBy(list("FILE_INCLUDE", "*.c??\nmain.c") + list("FILE_EXCLUDE", "init.c")),
            "023");
}

TEST(XRayFilter, RanksEntriesWhateverTheirOrder) {
  EXPECT_EQ(selectedBy("[always]\nfun:{main,init}\nsrc:lib/swap.h\n[never]\nfun:*\nsrc:init.c"),
            "04");
  EXPECT_EQ(selectedBy("[never]\nfun:Atom::pack\nfun:_ZN4Atom4packE[a-z]*"), "01345");
  EXPECT_TRUE(Filter::parse("fun:main=arg1", "f").declarations(program[0]).keepsArguments);
  EXPECT_EQ(Filter::parse("[never]\nfun=a:b", "f").warnings(true).size(), 1U);
}

TEST(ForeignFilter, KnowsFortranByOtherCompilersSymbols) {
  for (const auto &[pattern, left] :
       std::initializer_list<std::pair<std::string, std::string>>{{"MAIN__", "12345"},
                                                                  {"cofin_", "02345"},
                                                                  {"COFIN_", "02345"},
                                                                  {"co*_", "02345"},
                                                                  {"__lists_MOD_find", "01345"},
                                                                  {"__lists_mod_find", "01345"},
                                                                  {"__lists*", "01345"},
                                                                  {"*_MOD_f*", "01345"},
                                                                  {"lists_mp_find_", "01345"},
                                                                  {"lists_mp_*", "01345"},
                                                                  {"swap.6789", "01245"},
                                                                  {"swap.*", "01245"},
                                                                  {"show.1", "01235"},
                                                                  {"*mod*", "012345"},
                                                                  {"*mp*", "012345"},
                                                                  {"*0", "012345"},
                                                                  {"find_", "012345"},
                                                                  {"swap_", "012345"}}) {
    std::string tau = pattern;
    std::ranges::replace(tau, '*', '#');
    for (const std::string &text : {regions("EXCLUDE " + pattern),
                                    regions("EXCLUDE MANGLED " + pattern), list("EXCLUDE", tau)})
      EXPECT_EQ(selectedBy(text, fortranProgram), left) << text;
  }
}

TEST(ForeignFilter, ReadsAFileHoweverItWasSaved) {
  for (const std::string text :
       {"scorep_region_names_begin # a\r\n\tExclude\tinit\t# b\r\nScorep_Region_Names_End",
        "begin_exclude_list # a\r\n\tvoid\u00a0init()\tC\t# b\r\n # c\r\nEnd_Exclude_List",
        " # a\r\n[Never] # b\r\n\tFUN:init\t# c"})
    EXPECT_EQ(selectedBy("\xef\xbb\xbf" + text), "02345") << text;
}

TEST(ForeignFilter, TellsWhatItCannotHonour) {
  EXPECT_TRUE(firstWarning(regions("EXCLUDE !$omp parallel @a.f:2")).starts_with("f:2: the names"));
  EXPECT_TRUE(firstWarning(list("LOOPS", "a.c:2")).starts_with("f:1: BEGIN_LOOPS_LIST is ignored"));
  EXPECT_TRUE(firstWarning("[never]\ntype:A").starts_with("f:2: 'type:A' is ignored"));
  for (const std::string &text : {regions("main"), regions("SCOREP_FILE_NAMES_END"),
                                  list("INCLUDE", "BEGIN_EXCLUDE_LIST"), std::string("[never]\nf")})
    EXPECT_THROW(Filter::parse(text, "f"), Error) << text;
}

} // namespace
} // namespace tickwood
