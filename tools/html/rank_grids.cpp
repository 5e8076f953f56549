#include "tools/html/rank_grids.h"

#include <algorithm>
#include <map>

namespace tickwood {
namespace {

constexpr std::size_t maxHeatFunctions = 40;
constexpr std::size_t maxHeatBins = 256;
constexpr std::size_t maxMatrixBins = 128;

/// Ranks in order, cut into runs of equal length.
class RankBins {
public:
  RankBins(std::vector<std::uint32_t> someRanks, std::size_t maxBins)
      : ranks(std::move(someRanks)) {
    std::ranges::sort(ranks);
    ranks.erase(std::ranges::unique(ranks).begin(), ranks.end());
    length = std::max<std::size_t>((ranks.size() + maxBins - 1) / maxBins, 1);
  }

  [[nodiscard]] std::size_t size() const { return (ranks.size() + length - 1) / length; }
  [[nodiscard]] std::size_t binOf(std::uint32_t rank) const {
    return (std::ranges::lower_bound(ranks, rank) - ranks.begin()) / length;
  }

  void write(JsonWriter &json) const {
    json.startArray("bins");
    for (std::size_t first = 0; first < ranks.size(); first += length) {
      json.startArray();
      json.element(ranks[first]);
      json.element(ranks[std::min(first + length, ranks.size()) - 1]);
      json.endArray();
    }
    json.endArray();
  }

private:
  std::vector<std::uint32_t> ranks;
  std::size_t length = 1;
};

std::vector<std::uint32_t> ranksOf(const Profile &profile) {
  std::vector<std::uint32_t> ranks(profile.processes.size());
  std::ranges::transform(profile.processes, ranks.begin(), &ProcessDetail::rank);
  return ranks;
}

/// For each rank, the self seconds of each of `shown`.
std::map<std::uint32_t, std::vector<double>> selfByRank(const Profile &profile,
                                                        std::span<const FunctionStatistics> shown) {
  std::vector<std::size_t> rows(profile.functions.size(), shown.size());
  for (std::size_t row = 0; row < shown.size(); ++row)
    rows[shown[row].function] = row;
  std::map<std::uint32_t, std::vector<double>> byRank;
  for (const ProcessDetail &process : profile.processes) {
    std::vector<double> &seconds = byRank.try_emplace(process.rank, shown.size()).first->second;
    for (const ThreadDetail &thread : process.threads)
      for (const CallPath &path : thread.tree.paths().subspan(1))
        if (rows[path.function] < shown.size())
          seconds[rows[path.function]] += path.metrics.self;
  }
  return byRank;
}

} // namespace

void writeHeatMap(JsonWriter &json, const Profile &profile,
                  std::span<const FunctionStatistics> functions) {
  const Totals &totals = profile.totals;
  const RankBins bins(ranksOf(profile), maxHeatBins);
  if (bins.size() < 2 || functions.empty() || profile.run.timing == Timing::Off)
    return;
  std::vector<FunctionStatistics> shown(std::min(functions.size(), maxHeatFunctions));
  const auto most = [&](const FunctionStatistics &statistics) {
    return totals.functionSpreads[statistics.function].self.max;
  };
  std::ranges::partial_sort_copy(functions, shown, std::greater{}, most, most);
  const auto meanOf = [&](std::size_t row) { return perRank(shown[row].self.seconds, totals); };

  // A cell shows its rank that is furthest from the mean, since an average would hide a slow one.
  struct Cell {
    double distance = -1;
    double self = 0;
    std::uint32_t rank = 0;
  };
  std::vector<Cell> cells(shown.size() * bins.size());
  for (const auto &[rank, seconds] : selfByRank(profile, shown))
    for (std::size_t row = 0; row < shown.size(); ++row) {
      Cell &cell = cells[(row * bins.size()) + bins.binOf(rank)];
      if (const double distance = std::abs(seconds[row] - meanOf(row)); distance > cell.distance)
        cell = {distance, seconds[row], rank};
    }

  json.startObject("heat");
  bins.write(json);
  json.startObject("rows");
  writeColumn(json, "label", shown.size(), [&](auto row) { return labelOf(shown[row].function); });
  writeColumn(json, "mean", shown.size(), [&](auto row) { return nanoseconds(meanOf(row)); });
  writeColumn(json, "estimated", shown.size(), [&](auto row) { return shown[row].self.estimated; });
  json.endObject();
  json.startObject("cells");
  writeColumn(json, "self", cells.size(), [&](auto cell) { return nanoseconds(cells[cell].self); });
  writeColumn(json, "rank", cells.size(), [&](auto cell) { return cells[cell].rank; });
  json.endObject();
  json.endObject();
}

void writeMessageMatrix(JsonWriter &json, const Profile &profile) {
  std::vector<std::uint32_t> ranks = ranksOf(profile);
  for (const ProcessDetail &process : profile.processes)
    for (const PeerTraffic &peer : process.sends)
      ranks.push_back(peer.rank);
  if (ranks.size() == profile.processes.size())
    return;
  const RankBins bins(std::move(ranks), maxMatrixBins);

  std::vector<PeerTraffic> cells(bins.size() * bins.size());
  for (const ProcessDetail &process : profile.processes)
    for (const PeerTraffic &peer : process.sends) {
      PeerTraffic &cell = cells[(bins.binOf(process.rank) * bins.size()) + bins.binOf(peer.rank)];
      cell.messages += peer.messages;
      cell.bytes += peer.bytes;
    }

  json.startObject("matrix");
  bins.write(json);
  json.startObject("cells");
  writeColumn(json, "messages", cells.size(), [&](auto cell) { return cells[cell].messages; });
  writeColumn(json, "bytes", cells.size(), [&](auto cell) { return cells[cell].bytes; });
  json.endObject();
  json.endObject();
}

} // namespace tickwood
