#include "common/model/metrics.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tickwood {
namespace {

Durations oneCall(double seconds) {
  return {.count = 1, .mean = seconds, .min = seconds, .max = seconds};
}

TEST(Durations, KeepsASmallDeviationOfALargeMean) {
  Durations sum;
  for (const double offset : {4.0, 7.0, 13.0, 16.0})
    sum += oneCall(1e9 + offset);
  EXPECT_EQ(sum.count, 4U);
  EXPECT_DOUBLE_EQ(sum.mean, 1e9 + 10);
  EXPECT_NEAR(sum.stddev(), std::sqrt(22.5), 1e-6);
  EXPECT_EQ(sum.min, 1e9 + 4);
  EXPECT_EQ(sum.max, 1e9 + 16);
}

TEST(RankSpread, GivesTiesToTheLowestRank) {
  RankSpread spread = RankSpread::of(2, 5);
  spread += RankSpread::of(2, 3);
  spread += RankSpread::of(1, 7);
  EXPECT_EQ(spread, (RankSpread{.min = 1, .max = 2, .sum = 5, .minRank = 7, .maxRank = 3}));
}

} // namespace
} // namespace tickwood
