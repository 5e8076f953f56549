#include "common/model/metrics.h"

#include <algorithm>
#include <cmath>

namespace tickwood {

double Durations::stddev() const {
  return count == 0 ? 0 : std::sqrt(squaredDeviations / static_cast<double>(count));
}

// Combines deviations about the two means, so that no large squares are subtracted.
Durations &Durations::operator+=(const Durations &other) {
  if (other.count == 0)
    return *this;
  if (count == 0)
    return *this = other;
  const double otherShare =
      static_cast<double>(other.count) / static_cast<double>(count + other.count);
  const double step = other.mean - mean;
  squaredDeviations +=
      other.squaredDeviations + (step * step * static_cast<double>(count) * otherShare);
  mean += step * otherShare;
  count += other.count;
  min = std::min(min, other.min);
  max = std::max(max, other.max);
  return *this;
}

Metrics &Metrics::operator+=(const Metrics &other) {
  calls += other.calls;
  openFrames += other.openFrames;
  self += other.self;
  variance += other.variance;
  timed += other.timed;
  counters += other.counters;
  addSpotTimes(spots, other.spots);
  return *this;
}

void moveSampledTime(Metrics *from, Metrics &to, const SpotTime &time, double preempted) {
  to.self += time.seconds;
  to.variance += time.variance;
  for (const Counter counter : {Counter::OffCpu, Counter::Preempted}) {
    to.counters.add(counter, preempted);
    if (from != nullptr)
      from->counters.take(counter, preempted);
  }
  if (from == nullptr || from->self == 0)
    return;
  for (const Counter counter : {Counter::CausedWait, Counter::SerialWait, Counter::TeamWait}) {
    const double share = from->counters[counter] * std::min(1.0, time.seconds / from->self);
    to.counters.add(counter, share);
    from->counters.take(counter, share);
  }
  from->self = std::max(0.0, from->self - time.seconds);
}

RankSpread &RankSpread::operator+=(const RankSpread &other) {
  if (other.min < min || (other.min == min && other.minRank < minRank)) {
    min = other.min;
    minRank = other.minRank;
  }
  if (other.max > max || (other.max == max && other.maxRank < maxRank)) {
    max = other.max;
    maxRank = other.maxRank;
  }
  sum += other.sum;
  return *this;
}

} // namespace tickwood
