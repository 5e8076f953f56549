#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tickwood::trace {

/// Translates one clock into another, in straight lines between moments at which both were read.
/// Before the first and after the last, it runs at `outerRate`, or at the nearest line's.
class ClockMap {
public:
  ClockMap() = default;
  explicit ClockMap(double outerRate) : outerRate(outerRate) {}

  /// Readings that are very close would give a poor rate, so the later replaces the earlier.
  void add(std::uint64_t from, std::uint64_t to) {
    constexpr std::uint64_t leastGap = 10'000'000;
    if (!points.empty() && (from <= points.back().from || to < points.back().to))
      return;
    if (points.size() > 1 && points.back().to - points.end()[-2].to < leastGap)
      points.pop_back();
    points.push_back({from, to});
  }

  /// The part of the map around one moment.
  struct Line {
    std::uint64_t from = 0;
    std::uint64_t to = 0;
    double rate = 1;
    std::uint64_t end = 0; ///< It holds before this.

    std::uint64_t operator()(std::uint64_t time) const {
      constexpr double farthest = 0x1p62;
      const double distance = static_cast<double>(static_cast<std::int64_t>(time - from)) * rate;
      return to + static_cast<std::int64_t>(std::clamp(distance, -farthest, farthest));
    }
  };

  [[nodiscard]] Line lineAt(std::uint64_t time) const {
    constexpr std::uint64_t never = ~std::uint64_t{0};
    if (points.empty())
      return {.end = never};
    const auto next = std::ranges::upper_bound(points, time, {}, &Point::from);
    const Point &anchor = next == points.begin() ? *next : next[-1];
    Line line{
        .from = anchor.from, .to = anchor.to, .end = next == points.end() ? never : next->from};
    if (outerRate != 0 && (next == points.begin() || next == points.end())) {
      line.rate = outerRate;
    } else if (points.size() > 1) {
      const auto right = std::clamp(next, points.begin() + 1, points.end() - 1);
      line.rate = static_cast<double>(right->to - right[-1].to) /
                  static_cast<double>(right->from - right[-1].from);
    }
    return line;
  }

  std::uint64_t operator()(std::uint64_t time) const { return lineAt(time)(time); }

private:
  struct Point {
    std::uint64_t from;
    std::uint64_t to;
  };

  double outerRate = 0;
  std::vector<Point> points;
};

} // namespace tickwood::trace
