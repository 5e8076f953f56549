#include "runtime/state/observer.h"

#include <array>
#include <mutex>

namespace tickwood::runtime {
namespace {

constexpr std::size_t mostObservers = 16;

constinit std::array<Observer *, mostObservers> observerList{};
constinit std::atomic<std::size_t> observerCount = 0;
constinit Mutex observerMutex;

} // namespace

void addObserver(Observer &observer) {
  const RuntimeScope scope;
  const std::lock_guard lock(observerMutex);
  observerList.at(observerCount) = &observer;
  ++observerCount;
}

std::span<Observer *const> observers() { return std::span(observerList).first(observerCount); }

void tick(double idleSeconds) {
  constexpr double shortestPause = 0.003;
  // A thread that is at it holds off the others for a while, and not for ever: it may have forked.
  constexpr double longestTurn = 30;
  static constinit std::atomic<double> nextTime = 0;
  const double now = clock::uptime();
  double due = nextTime;
  if (now + std::min(idleSeconds, shortestPause) < due ||
      !nextTime.compare_exchange_strong(due, now + longestTurn))
    return;
  notify(&Observer::tick, idleSeconds);
  nextTime = clock::uptime() + shortestPause;
}

} // namespace tickwood::runtime
