#include "common/abi/options.h"
#include "common/text/files.h"

#include <gmock/gmock.h>

#include <array>

namespace tickwood {
namespace {

TEST(Options, EachSideReadsItsOwn) {
  const std::array<const char *, 5> environment{"TICKWOOD_FLOPS=Off", "TICKWOOD_HEAP=yes",
                                                "TICKWOOD_TRACE=maybe", "TICKWOOD_FLPOS=1"};
  std::vector<std::string> warnings;
  const Options compiling = parseOptions(environment.data(), ReadWhen::Compiling, warnings);
  EXPECT_FALSE(compiling.flops);
  EXPECT_TRUE(compiling.heap);
  EXPECT_THAT(warnings, testing::IsEmpty());

  const Options running = parseOptions(environment.data(), ReadWhen::Running, warnings);
  EXPECT_FALSE(running.trace);
  EXPECT_EQ(running.maxPaths, 1'000'000);
  EXPECT_EQ(warnings.size(), 2);
}

TEST(Options, TheManualHasEachWithItsDefaultAndHelp) {
  const std::string page = readFile(TICKWOOD_SOURCE_DIR "/docs/running.md", "page", 1 << 20);
  for (const OptionInfo &option : allOptions()) {
    const std::string byDefault =
        option.byDefault.empty() ? "" : " `" + std::string(option.byDefault) + "`";
    EXPECT_THAT(page, testing::HasSubstr("| `" + std::string(option.name) + "` |" + byDefault +
                                         " | " + std::string(option.help)));
  }
}

} // namespace
} // namespace tickwood
