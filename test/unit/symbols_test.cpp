#include "common/model/symbols.h"
#include "test/unit/timed_metrics.h"

#include <gtest/gtest.h>

namespace tickwood {
namespace {

/// One sample of `main`, which is at offset 1. Offset 2 is in the same file, and has no name.
Spot resolved(Spot sample, bool followsSystemCall = false) {
  Profile profile;
  profile.functions.add({.id = 7, .name = "main"});
  profile.binaries[1] = {.id = 1, .path = "/app"};
  sample.caller = {1, 1};
  Metrics metrics = timed(1);
  metrics.spots = {{sample.identify(), 1}};
  profile.spots[sample.id] = sample;
  profile.processes.emplace_back().threads.emplace_back().tree.add(rootPath, 0, metrics);
  applySymbols(profile, {.answers{{.address{1, 1},
                                   .frames{{.function = 7, .file = "app.c", .line = 3}},
                                   .followsSystemCall = followsSystemCall},
                                  {.address{1, 2}}}});
  return profile.spots.begin()->second;
}

TEST(Symbols, TimeInTheKernelIsNamedByItsCause) {
  EXPECT_EQ(resolved({.address{1, 1}, .isInKernel = true}).outside, "page faults");
  const Spot withoutFaults{.address{1, 1}, .isInKernel = true, .hadFewFaults = true};
  EXPECT_EQ(resolved(withoutFaults).outside, "interrupts");
  EXPECT_EQ(resolved(withoutFaults, /*followsSystemCall=*/true).outside, "system calls");
}

TEST(Symbols, AJumpOfTheLinkersBelongsToTheLineOfTheCall) {
  const Spot spot = resolved({.address{1, 2}});
  EXPECT_EQ(spot.library, "");
  EXPECT_EQ(spot.line, 3U);
}

} // namespace
} // namespace tickwood
