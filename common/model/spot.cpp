#include "common/model/spot.h"

#include "common/text/hash.h"

#include <fmt/format.h>

#include <algorithm>

namespace tickwood {

std::uint64_t Spot::identify() {
  return id = stableHash(fmt::format("{}\n{} {}\n{}\n{} {}\n{}\n{}\n{}\n{} {} {} {} {}", file, line,
                                     fileHash, loopFile, loopLine, vectorWidth, whyScalar, outside,
                                     library, address.binary, address.offset, caller.binary,
                                     caller.offset, isInKernel));
}

void addSpotTimes(std::vector<SpotTime> &into, const std::vector<SpotTime> &more) {
  const auto known = static_cast<std::ptrdiff_t>(into.size());
  for (const SpotTime &time : more) {
    const auto same = std::ranges::lower_bound(into.begin(), into.begin() + known, time.spot, {},
                                               &SpotTime::spot);
    if (same == into.begin() + known || same->spot != time.spot) {
      into.push_back(time);
    } else {
      same->seconds += time.seconds;
      same->variance += time.variance;
    }
  }
  if (into.begin() + known != into.end())
    std::ranges::sort(into, {}, &SpotTime::spot);
}

} // namespace tickwood
