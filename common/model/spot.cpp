#include "common/model/spot.h"

#include "common/text/hash.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {
namespace {

std::vector<SpotTime> sumNeighbours(const std::vector<SpotTime> &times) {
  std::vector<SpotTime> sums;
  for (const SpotTime &time : times) {
    if (sums.empty() || sums.back().spot != time.spot)
      sums.push_back({.spot = time.spot});
    sums.back().seconds += time.seconds;
    sums.back().variance += time.variance;
  }
  return sums;
}

} // namespace

std::uint64_t Spot::identify() {
  return id = stableHash(fmt::format("{}\n{} {}\n{}\n{} {}\n{}\n{}\n{}\n{} {} {} {} {} {}", file,
                                     line, fileHash, loopFile, loopLine, vectorWidth, whyScalar,
                                     outside, library, address.binary, address.offset,
                                     caller.binary, caller.offset, isInKernel, hadFewFaults));
}

std::vector<SpotTime> summedBySpot(std::vector<SpotTime> times) {
  std::ranges::sort(times, {}, &SpotTime::spot);
  return sumNeighbours(times);
}

void addSpotTimes(std::vector<SpotTime> &into, const std::vector<SpotTime> &more) {
  if (more.empty())
    return;
  std::vector<SpotTime> both(into.size() + more.size());
  std::ranges::merge(into, more, both.begin(), {}, &SpotTime::spot, &SpotTime::spot);
  into = sumNeighbours(both);
}

} // namespace tickwood
