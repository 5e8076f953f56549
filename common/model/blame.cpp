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
  into.afterBlends += other.afterBlends;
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

double shareOf(double part, double whole) { return whole > 0 ? std::min(1.0, part / whole) : 0; }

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
    census.instants.push_back(
        state == State::Waiting
            ? Instant{.waiting = 1,
                      .afterBlends = history.stretches[stretch].isBlend ? 1U : 0U,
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
  Work unexplained;
  double unexplainedSeconds = 0; // Of this member's own time.
  const auto holdsOthersUp = [&](std::size_t index) {
    return history.moments[index].state == State::Working && census.instants[index].waiting > 0;
  };
  std::vector<double> instantsIn(history.stretches.size());
  for (std::size_t index = 0; index < history.moments.size(); ++index)
    if (holdsOthersUp(index))
      ++instantsIn[history.moments[index].stretch];

  for (std::size_t index = 0; index < history.moments.size(); ++index) {
    if (!holdsOthersUp(index))
      continue;
    const Census::Instant &instant = census.instants[index];
    const std::uint32_t stretch = history.moments[index].stretch;
    const auto &[work, isBlend] = history.stretches[stretch];
    const Work excess = excessOf(
        work, [&](PathKey path, double /*own*/) { return lookUp(instant.longest, path).seconds; });
    // An excess explains no more lateness than its own length. Blends do not line up at all.
    const double lateness = std::max((instantsIn[stretch] - 1) * step, sumOf(work) / 100);
    const double explained =
        isBlend || instant.afterBlends == instant.waiting ? 0 : shareOf(sumOf(excess), lateness);
    const double amount = step * waitersFor(history.member, instant);
    spread(explained * amount, excess, caused);
    spread((1 - explained) * amount, work, unexplained);
    unexplainedSeconds += (1 - explained) * step;
  }

  // The whole run may explain more. What is left, as in a pipeline, stays with the work at hand.
  const Work excess = excessOf(history.whole, [&](PathKey path, double own) {
    const PathTime all = lookUp(census.whole, path);
    return all.members > 1 ? (all.seconds - own) / (all.members - 1) : 0;
  });
  const double explained = shareOf(sumOf(excess), unexplainedSeconds);
  spread(explained * sumOf(unexplained), excess, caused);
  spread((1 - explained) * sumOf(unexplained), unexplained, caused);
  return caused;
}

} // namespace tickwood::blame
