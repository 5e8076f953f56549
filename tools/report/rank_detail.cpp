#include "tools/report/rank_detail.h"

#include <algorithm>
#include <array>
#include <ctime>

namespace tickwood {

CallTree RankDetail::tree() const {
  CallTree merged;
  for (const ProcessDetail &process : processes)
    for (const ThreadDetail &thread : process.threads)
      merged.merge(thread.tree);
  return merged;
}

std::vector<RankDetail> rankDetails(const Profile &profile) {
  std::vector<RankDetail> ranks;
  for (const ProcessDetail &process : profile.processes) {
    if (ranks.empty() || ranks.back().rank != process.rank)
      ranks.push_back({process.rank, {&process, 1}});
    else
      ranks.back().processes = {ranks.back().processes.data(), &process + 1};
  }
  return ranks;
}

void RankTally::include(double value, std::uint32_t rank) {
  if (covered++ == 0)
    sofar = RankSpread::of(value, rank);
  else
    sofar += RankSpread::of(value, rank);
}

void RankTally::add(std::span<const RankDetail> ranks, const RankDetail &rank, double value) {
  const auto position = static_cast<std::uint32_t>(&rank - ranks.data());
  // One zero stands for all the ranks that were passed over, since ties go to the lowest.
  if (covered < position)
    include(0, ranks[covered].rank);
  include(value, rank.rank);
  covered = position + 1;
}

RankSpread RankTally::spread(std::span<const RankDetail> ranks) const {
  RankTally whole = *this;
  if (covered < ranks.size())
    whole.include(0, ranks[covered].rank);
  return whole.sofar;
}

RunFigures runFigures(const Profile &profile) {
  RunFigures figures{.time = profile.totals.wallTime, .memory = profile.totals.peakMemory};
  bool isFirst = true;
  for (const auto &[rank, processes] : rankDetails(profile)) {
    Counters counters;
    double objects = 0;
    double seconds = 0;
    for (const ProcessDetail &process : processes) {
      seconds = std::max(seconds, process.wallTime);
      for (const ObjectCounts &counts : process.objects)
        objects += static_cast<double>(counts.created);
      for (const ThreadDetail &thread : process.threads)
        counters += wholeCounters(thread.tree);
    }
    for (const auto &[spread, value] :
         {std::pair{&figures.objects, objects},
          {&figures.flops, counters[Counter::Flops]},
          {&figures.flopRate, ratio(counters[Counter::Flops], seconds)},
          {&figures.messages, messagesIn(counters)},
          {&figures.messageBytes, messageBytesIn(counters)},
          {&figures.reductions, counters[Counter::Reductions]},
          {&figures.allocations, counters[Counter::Allocations]},
          {&figures.allocatedBytes, counters[Counter::AllocatedBytes]},
          {&figures.heapPeak, counters[Counter::HeapPeak]}})
      isFirst ? *spread = RankSpread::of(value, rank) : *spread += RankSpread::of(value, rank);
    isFirst = false;
  }
  return figures;
}

std::string formatDate(std::int64_t secondsSince1970) {
  const std::time_t time = secondsSince1970;
  std::tm date{};
  std::array<char, 64> text{};
  if (gmtime_r(&time, &date) != nullptr)
    std::strftime(text.data(), text.size(), "%F %T UTC", &date);
  return text.data();
}

} // namespace tickwood
