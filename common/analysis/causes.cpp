#include "common/analysis/causes.h"

#include "common/analysis/text_table.h"
#include "common/text/paths.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace tickwood {
namespace {

constexpr std::size_t maxNameLength = 60;

auto lineOf(const Spot &spot) { return std::tie(spot.line, spot.file); }
auto loopOf(const Spot &spot) { return std::tie(spot.loopLine, spot.loopFile); }

/// Sums the spots that have the same key.
std::vector<Cause> summed(std::span<const Cause> spots, auto isWanted, auto keyOf) {
  std::map<decltype(keyOf(std::declval<const Spot &>())), std::size_t> places;
  std::vector<Cause> sums;
  std::vector<double> heaviest;
  for (const auto &[spot, self] : spots) {
    if (!isWanted(*spot))
      continue;
    const auto [entry, isNew] = places.try_emplace(keyOf(*spot), sums.size());
    if (isNew) {
      sums.push_back({spot});
      heaviest.push_back(0);
    }
    const std::size_t place = entry->second;
    sums[place].self += self;
    if (self.seconds > heaviest[place]) {
      heaviest[place] = self.seconds;
      sums[place].spot = spot;
    }
  }
  std::ranges::sort(sums, [&](const Cause &a, const Cause &b) {
    return a.self.seconds != b.self.seconds ? a.self.seconds > b.self.seconds
                                            : keyOf(*a.spot) < keyOf(*b.spot);
  });
  return sums;
}

bool hasLine(const Spot &spot) { return spot.line > 0; }
bool hasLoop(const Spot &spot) { return spot.loopLine > 0; }

std::string shortened(std::string_view name) { return elide(printable(name), maxNameLength); }

} // namespace

void addSpots(std::vector<Cause> &spots, const Profile &profile, const Metrics &metrics) {
  for (const auto &[id, seconds, variance] : metrics.spots)
    if (const auto entry = profile.spots.find(id);
        entry != profile.spots.end() && entry->second.isResolved())
      spots.push_back({&entry->second, {seconds, variance, true}});
}

std::vector<std::vector<Cause>> spotsByFunction(const Profile &profile) {
  std::vector<std::vector<Cause>> spots(profile.functions.size());
  for (const CallPath &path : profile.totals.tree.paths().subspan(1))
    addSpots(spots[path.function], profile, path.metrics);
  return spots;
}

std::vector<Cause> byLine(std::span<const Cause> spots) { return summed(spots, hasLine, lineOf); }

// One loop statement can be compiled several times, and differently. The slowest form speaks for
// it.
std::vector<Cause> byLoop(std::span<const Cause> spots) {
  const auto formOf = [](const Spot &spot) {
    return std::tuple_cat(loopOf(spot), std::tie(spot.vectorWidth, spot.whyScalar));
  };
  return summed(summed(spots, hasLoop, formOf), hasLoop, loopOf);
}

std::vector<Cause> byOutsideSymbol(std::span<const Cause> spots) {
  const auto symbolOf = [](const Spot &spot) { return std::tie(spot.outside, spot.library); };
  const auto callOf = [&](const Spot &spot) {
    return std::tuple_cat(symbolOf(spot), lineOf(spot));
  };
  return summed(summed(spots, isOutside, callOf), isOutside, symbolOf);
}

std::vector<Cause> byLibrary(std::span<const Cause> spots) {
  return summed(byOutsideSymbol(spots), isOutside,
                [](const Spot &spot) { return std::tie(spot.library); });
}

bool isSameLine(const Spot &a, const Spot &b) { return lineOf(a) == lineOf(b); }
bool isSameLoop(const Spot &a, const Spot &b) { return loopOf(a) == loopOf(b); }

std::string describeLine(std::string_view file, std::uint32_t line) {
  return fmt::format("{}:{}", shortened(baseName(file)), line);
}

std::string describeOutside(const Spot &spot) {
  if (spot.outside.empty() || spot.library.empty())
    return shortened(spot.outside + spot.library);
  if (spot.outside.starts_with('(')) // A remark in place of a name.
    return shortened(spot.library) + " " + shortened(spot.outside);
  return fmt::format("{} ({})", shortened(spot.outside), shortened(spot.library));
}

std::string describeVectorising(const Spot &spot) {
  if (spot.vectorWidth > 1)
    return fmt::format("vectorised, {} wide", spot.vectorWidth);
  if (!spot.whyScalar.empty())
    return "not vectorised: " + printable(spot.whyScalar);
  return spot.vectorWidth == 1 ? "not vectorised" : "";
}

std::string describeLoop(std::string_view name, const Spot &spot) {
  const std::string vectorising = describeVectorising(spot);
  return fmt::format("{}{}{}", name, vectorising.empty() ? "" : ", ", vectorising);
}

std::string describeRates(const Counters &counters, double seconds) {
  const double bytes = bytesMoved(counters);
  if (bytes == 0 || seconds == 0)
    return {};
  const double flops = counters[Counter::Flops];
  return fmt::format("{} Gflop/s, {} GB/s, {} flops a byte", formatRatio(flops / seconds / 1e9),
                     formatRatio(bytes / seconds / 1e9), formatRatio(flops / bytes));
}

} // namespace tickwood
