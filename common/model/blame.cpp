#include "common/model/blame.h"

#include <algorithm>
#include <span>

namespace tickwood::blame {
namespace {

using PathTime = Census::PathTime;

constexpr std::size_t mostWaiters = 64;
constexpr std::size_t mostLongest = 64;

std::vector<PathTime> listOf(const Work &work) {
  std::vector<PathTime> list;
  list.reserve(work.size());
  for (const auto &[path, seconds] : work)
    list.push_back({path, seconds});
  return list;
}

void join(std::vector<PathTime> &into, std::span<const PathTime> other, auto combine) {
  std::vector<PathTime> both;
  std::ranges::merge(into, other, std::back_inserter(both), {}, &PathTime::path, &PathTime::path);
  into.clear();
  for (const PathTime &time : both)
    if (!into.empty() && into.back().path == time.path)
      into.back() = {time.path, combine(into.back().seconds, time.seconds),
                     into.back().members + time.members};
    else
      into.push_back(time);
}

PathTime lookUp(std::span<const PathTime> list, PathKey path) {
  const auto found = std::ranges::lower_bound(list, path, {}, &PathTime::path);
  return found != list.end() && found->path == path ? *found : PathTime{path, 0, 0};
}

void addInstant(Census::Instant &into, const Census::Instant &other) {
  into.working += other.working;
  into.waiting += other.waiting;
  if (other.waiting == 0)
    return;
  into.waiters.insert(into.waiters.end(), other.waiters.begin(), other.waiters.end());
  if (into.waiting > mostWaiters)
    into.waiters = {};
  join(into.longest, other.longest, [](double a, double b) { return std::max(a, b); });
  if (into.longest.size() > mostLongest) {
    std::ranges::sort(into.longest, std::greater{}, &PathTime::seconds);
    into.longest.resize(mostLongest);
    std::ranges::sort(into.longest, {}, &PathTime::path);
  }
}

/// Follows a chain of waits to the member that works; `nobody` if it breaks off or closes.
Member endOfChain(std::span<const Census::Waiter> waiters, Member awaited) {
  for (std::size_t links = 0; links < waiters.size() && awaited != nobody; ++links) {
    const auto next = std::ranges::find(waiters, awaited, &Census::Waiter::member);
    if (next == waiters.end())
      return awaited;
    awaited = next->awaited;
  }
  return nobody;
}

/// Those who wait for no one in particular are shared between all who work.
double waitersFor(Member member, const Census::Instant &instant) {
  double own = 0;
  double shared = instant.waiting;
  for (const Census::Waiter &waiter : instant.waiters)
    if (const Member culprit = endOfChain(instant.waiters, waiter.awaited); culprit != nobody) {
      own += culprit == member ? 1 : 0;
      --shared;
    }
  return own + (shared / instant.working);
}

double sumOf(const Work &work) {
  double sum = 0;
  for (const auto &[path, seconds] : work)
    sum += seconds;
  return sum;
}

Work excessOf(const Work &work, auto usualFor) {
  Work excess;
  for (const auto &[path, seconds] : work)
    if (const double more = seconds - usualFor(path, seconds); more > 0)
      excess.emplace_hint(excess.end(), path, more);
  return excess;
}

void spread(double amount, const Work &weights, Work &into) {
  const double sum = sumOf(weights);
  if (amount > 0 && sum > 0)
    for (const auto &[path, weight] : weights)
      into[path] += amount * weight / sum;
}

} // namespace

Census Census::of(const History &history) {
  Census census{.whole = listOf(history.whole)};
  census.instants.reserve(history.moments.size());
  for (const auto &[state, stretch, awaited] : history.moments)
    census.instants.push_back(state == State::Waiting
                                  ? Instant{.waiting = 1,
                                            .waiters{{history.member, awaited}},
                                            .longest = listOf(history.stretches[stretch].work)}
                                  : Instant{.working = state == State::Working ? 1U : 0U});
  return census;
}

void Census::add(const Census &other) {
  instants.resize(other.instants.size());
  for (std::size_t index = 0; index < instants.size(); ++index)
    addInstant(instants[index], other.instants[index]);
  join(whole, other.whole, std::plus{});
}

Work causedWaits(const History &history, const Census &census, double step) {
  Work caused;
  Work inBlends;
  double blendedSeconds = 0; // Of this member's own time.
  for (std::size_t index = 0; index < history.moments.size(); ++index) {
    const Census::Instant &instant = census.instants[index];
    if (history.moments[index].state != State::Working || instant.waiting == 0)
      continue;
    const auto &[work, isBlend] = history.stretches[history.moments[index].stretch];
    const double amount = step * waitersFor(history.member, instant);
    if (isBlend) {
      spread(amount, work, inBlends);
      blendedSeconds += step;
      continue;
    }
    const Work excess = excessOf(
        work, [&](PathKey path, double /*own*/) { return lookUp(instant.longest, path).seconds; });
    // In a pipeline, a member holds the others up with work that is no longer than theirs.
    spread(amount, sumOf(excess) > sumOf(work) / 100 ? excess : work, caused);
  }

  // Blends of different members do not line up, so the whole run is compared instead.
  const Work excess = excessOf(history.whole, [&](PathKey path, double own) {
    const PathTime all = lookUp(census.whole, path);
    return all.members > 1 ? (all.seconds - own) / (all.members - 1) : 0;
  });
  const double explained = blendedSeconds > 0 ? std::min(1.0, sumOf(excess) / blendedSeconds) : 0;
  spread(explained * sumOf(inBlends), excess, caused);
  spread((1 - explained) * sumOf(inBlends), inBlends, caused);
  return caused;
}

} // namespace tickwood::blame
