#include "runtime/state/rank_tree.h"

#include <gtest/gtest.h>

#include <map>

namespace tickwood::runtime {
namespace {

TEST(RankTree, FunnelsEveryRanksBytesInOrderAndInBoundedPieces) {
  const auto bytesOf = [](std::uint32_t rank) {
    return std::string(rank % 3 == 1 ? 0 : 300'000 + rank, static_cast<char>('a' + rank));
  };
  for (const std::uint32_t size : {1, 2, 7, 16, 21}) {
    std::map<std::uint32_t, std::string> sentBy;
    std::string taken;
    std::string expected;
    // Children come first, so no rank has to wait.
    for (std::uint32_t rank = size; rank-- > 0;) {
      const auto send = [&](std::uint32_t to, const void *bytes, std::size_t count) {
        EXPECT_EQ(to, rank & (rank - 1));
        EXPECT_LE(count, 1U << 20);
        sentBy[rank].append(static_cast<const char *>(bytes), count);
      };
      const auto receive = [&](std::uint32_t from, void *bytes, std::size_t count) {
        ASSERT_EQ(sentBy[from].copy(static_cast<char *>(bytes), count), count);
        sentBy[from].erase(0, count);
      };
      RankTree{rank, size, send, receive}.funnel([&](const auto &add) { add(bytesOf(rank)); },
                                                 [&](std::string_view piece) { taken += piece; });
      expected.insert(0, bytesOf(rank));
    }
    EXPECT_TRUE(taken == expected) << size << " ranks";
  }
}

} // namespace
} // namespace tickwood::runtime
