#include "common/format/trace_codec.h"
#include "common/text/error.h"
#include "tools/trace/clock_map.h"

#include <gtest/gtest.h>

#include <random>

namespace tickwood::trace {
namespace {

TEST(Trace, EventsOfEverySizeSurviveEncoding) {
  std::mt19937_64 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto anySize = [&] { return random() >> (random() % 64); };
  for (int round = 0; round < 10'000; ++round) {
    const std::uint64_t delay = anySize();
    const auto key = static_cast<std::uint32_t>(anySize());
    const std::array fields{anySize(), anySize(), anySize(), anySize()};
    std::array<char, 3 * largestEvent> space{};
    char *end = putExit(putEnter(space.data(), delay, key), delay);
    std::string_view bytes(space.data(), putEvent(end, delay, EventKind::Send, fields));

    Event event;
    decodeEvent(bytes, event);
    ASSERT_TRUE(event.kind == EventKind::Enter && event.ticks == delay && event.fields[0] == key);
    decodeEvent(bytes, event);
    ASSERT_TRUE(event.kind == EventKind::Exit && event.ticks == 2 * delay);
    std::string_view cut = bytes.substr(0, bytes.size() - 1);
    decodeEvent(bytes, event);
    ASSERT_TRUE(event.kind == EventKind::Send && event.ticks == 3 * delay && bytes.empty());
    ASSERT_TRUE(std::equal(fields.begin(), fields.end(), event.fields.begin()));
    ASSERT_THROW(decodeEvent(cut, event), Error);
  }
}

TEST(Trace, DefinitionsSurviveEncoding) {
  const std::vector<Definition> definitions{{Definition::Label, {7}, {"", "ix"}},
                                            {Definition::Clock, {0, ~std::uint64_t{0}}}};
  std::string bytes;
  for (const Definition &definition : definitions)
    appendDefinition(bytes, definition);
  EXPECT_TRUE(decodeDefinitions(bytes) == definitions);
  bytes.pop_back();
  EXPECT_THROW(decodeDefinitions(bytes), Error);
}

TEST(Trace, ClocksAreCorrectedForOffsetAndDrift) {
  ClockMap clock(1);
  clock.add(5'000'000'000, 1'000'000'000);
  clock.add(7'000'000'000, 2'000'000'000);
  EXPECT_EQ(clock(6'000'000'000), 1'500'000'000U);
  EXPECT_EQ(clock(4'999'999'000), 999'999'000U);
  EXPECT_EQ(clock(7'000'001'000), 2'000'001'000U);
}

} // namespace
} // namespace tickwood::trace
