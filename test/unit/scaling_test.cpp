#include "common/analysis/scaling.h"
#include "common/text/error.h"
#include "test/unit/flat_profile.h"

#include <gmock/gmock.h>

namespace tickwood {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Eight seconds that the ranks share, and one that rank 0 spends alone while the others wait.
ScalingInput amdahl(std::size_t ranks, double work = 8, const std::string &kernel = "solve") {
  const Call share{kernel, work / static_cast<double>(ranks)};
  std::vector<std::vector<Call>> calls(ranks, {share, {"MPI_Bcast", 1}});
  calls[0] = {share, {"read_" + kernel, 1}};
  return {"n" + std::to_string(ranks), flatProfile(calls)};
}

std::string refusal(std::vector<ScalingInput> inputs) {
  try {
    studyScaling(std::move(inputs), ScalingMode::Strong);
  } catch (const Error &error) {
    return error.what();
  }
  return {};
}

TEST(Scaling, FindsTheSerialPart) {
  const Scaling scaling =
      studyScaling({amdahl(8), amdahl(1), amdahl(2, 10), amdahl(2)}, ScalingMode::Strong);
  EXPECT_EQ(scaling.unit, "rank");
  ASSERT_EQ(scaling.runs.size(), 3U);
  EXPECT_DOUBLE_EQ(scaling.runs[1].speedup, 1.8);
  EXPECT_DOUBLE_EQ(scaling.runs[2].efficiency, 4.5 / 8);
  EXPECT_THAT(scaling.notes, ElementsAre(HasSubstr("leaves out 1 run")));

  ASSERT_EQ(scaling.byFunction.size(), 3U);
  const FunctionScaling &serial = scaling.byFunction[1];
  EXPECT_EQ(scaling.functions[serial.function].name, "read_solve");
  EXPECT_THAT(serial.self, ElementsAre(1, 1, 1));
  EXPECT_EQ(serial.lost(), 0.875);
  EXPECT_EQ(serial.stopsAt, 2U);
  EXPECT_THAT(scaling.byFunction[0].self, ElementsAre(0, 1, 1));
  EXPECT_EQ(scaling.byFunction[2].stopsAt, std::nullopt);
}

TEST(Scaling, WeakExpectsTheSameTime) {
  const Scaling scaling =
      studyScaling({amdahl(2, 8), amdahl(4, 16), amdahl(8, 72)}, ScalingMode::Weak);
  EXPECT_DOUBLE_EQ(scaling.runs[1].speedup, 2);
  EXPECT_DOUBLE_EQ(scaling.runs[2].efficiency, 0.5);
  EXPECT_EQ(scaling.byFunction[0].lost(), 5);
  EXPECT_EQ(scaling.byFunction[0].stopsAt, 8U);
  EXPECT_EQ(scaling.byFunction[1].stopsAt, std::nullopt);
}

TEST(Scaling, RefusesWhatIsNoStudy) {
  EXPECT_THAT(refusal({amdahl(1)}), HasSubstr("one run is no scaling study"));
  EXPECT_THAT(refusal({amdahl(2), amdahl(2)}), HasSubstr("all 2 runs have 2 threads"));
  EXPECT_THAT(refusal({amdahl(1), amdahl(2, 8, "sort")}), HasSubstr("different programs"));
  ScalingInput part = amdahl(2);
  part.profile.run.jobSize = 4;
  EXPECT_THAT(refusal({amdahl(1), part}), HasSubstr("only 2 of its job's 4 ranks"));
}

} // namespace
} // namespace tickwood
