#include "runtime/tree/timed_calls.h"

#include <gtest/gtest.h>

#include <cmath>

namespace tickwood::runtime {
namespace {

TEST(TimedCalls, KeepsADeviationOfTicksInCallsOfWeeks) {
  constexpr Ticks threeWeeksAt5GHz = 3 * 7 * 86'400 * Ticks{5'000'000'000};
  TimedCalls timed;
  for (const Ticks extra : {4, 7, 13, 16})
    timed.add(threeWeeksAt5GHz + extra, 0);
  const Durations durations = durationsOf(timed, 1);
  EXPECT_EQ(durations.count, 4U);
  EXPECT_DOUBLE_EQ(durations.mean, threeWeeksAt5GHz + 10);
  EXPECT_DOUBLE_EQ(durations.stddev(), std::sqrt(22.5));
}

TEST(TimedCalls, TakesAClockThatStepsBackAsNoTime) {
  EXPECT_EQ(elapsed(1000, 900), 0U);
  EXPECT_EQ(elapsed(~Ticks{0} - 4, 5), 10U) << "a counter that wraps still moves forward";

  TimedCalls timed;
  timed.add(10, 25);
  EXPECT_EQ(timed.self, 0U);
  EXPECT_EQ(timed.total, 10U);
}

} // namespace
} // namespace tickwood::runtime
