#include "common/analysis/comparison.h"
#include "common/analysis/text_table.h"
#include "test/unit/flat_profile.h"

#include <gtest/gtest.h>

#include <map>

namespace tickwood {
namespace {

using SelfTimes = std::map<std::string, std::pair<double, double>>;

SelfTimes compared(const std::vector<Call> &before, const std::vector<Call> &after) {
  const Comparison comparison = compareProfiles(flatProfile({before}), flatProfile({after}));
  SelfTimes times;
  for (const Change &change : comparison.byFunction)
    times[comparison.functions[change.function].name] = {change.before.self.seconds,
                                                         change.after.self.seconds};
  times.erase("main");
  return times;
}

TEST(Matching, FollowsOpenMpRegionsToOtherLines) {
  EXPECT_EQ(compared({{"f [parallel at line 9]", 1}, {"f [parallel at line 10]", 2}},
                     {{"f [parallel at line 11]", 1}, {"f [parallel at line 10]", 2}}),
            (SelfTimes{{"f [parallel at line 10]", {1, 2}}, {"f [parallel at line 11]", {2, 1}}}));
  EXPECT_EQ(compared({{"f [task 1]", 1}, {"f [parallel 2]", 2}}, {{"f [parallel at line 7]", 3}}),
            (SelfTimes{{"f [parallel at line 7]", {2, 3}}, {"f [task 1]", {1, 0}}}));
}

TEST(Matching, FollowsLambdasThatAreRenumbered) {
  EXPECT_EQ(compared({{"run<f::$_0>()", 3}}, {{"run<f::$_0>()", 0.25}, {"run<f::$_1>()", 4}}),
            (SelfTimes{{"run<f::$_0>", {0, 0.25}}, {"run<f::$_1>", {3, 4}}}));
  EXPECT_EQ(compared({{"f::'lambda'::g()", 1, 5}, {"f::'lambda0'::g()", 1, 7}},
                     {{"f::'lambda'::g()", 9, 7}}),
            (SelfTimes{{"f::'lambda'::g", {1, 9}}, {"f::'lambda'::g [in A]", {1, 0}}}));
}

TEST(Matching, FollowsANewParameterButNoOtherName) {
  EXPECT_EQ(compared({{"f(int)", 1}, {"Op<3>::g()", 1}, {"lambda1()", 1}},
                     {{"f(int, bool)", 2}, {"Op<4>::g()", 1}, {"lambda2()", 1}}),
            (SelfTimes{{"f", {1, 2}},
                       {"Op<3>::g", {1, 0}},
                       {"Op<4>::g", {0, 1}},
                       {"lambda1", {1, 0}},
                       {"lambda2", {0, 1}}}));
}

TEST(FormatChange, TurnsHugePercentagesIntoFactors) {
  EXPECT_EQ(formatChange(2, 1), "-50.0%");
  EXPECT_EQ(formatChange(1, 9), "+800.0%");
  EXPECT_EQ(formatChange(1, 45), "45x");
  EXPECT_EQ(formatChange(1e-6, 1), ">1000x");
  EXPECT_EQ(formatChange(0, 1), "new");
}

} // namespace
} // namespace tickwood
