#include "runtime/output/hook_cost.h"

#include <algorithm>
#include <mutex>
#include <numeric>

namespace tickwood::runtime {
namespace {

// What the inline code takes, going by the benchmark's programs.
constexpr double entryCost = 1.5e-9;
constexpr double incrementCost = 0.3e-9;
constexpr double cacheMissCost = 5e-9;

/// The calls through all but as many cells as a first-level cache holds.
std::uint64_t callsPastCache(std::vector<std::uint64_t> callsByCell) {
  constexpr std::size_t cachedCells = (32 << 10) / sizeof(CallCell);
  const auto uncached = callsByCell.begin() + std::min(cachedCells, callsByCell.size());
  std::ranges::nth_element(callsByCell, uncached, std::greater{});
  return std::reduce(uncached, callsByCell.end());
}

} // namespace

double costOfHooks(ThreadRecord &record, double timedCallCost) {
  const std::lock_guard lock(record.tree.mutex);
  std::vector<std::uint64_t> callsByCell;
  double seconds = 0;
  for (const LivePath &path : record.tree.paths()) {
    const std::uint64_t calls = path.is(Routine::Copy) ? 0 : callsOf(path);
    const BodyLayout &layout = path.routine->layout;
    std::uint64_t increments = 0;
    for (std::uint32_t counter = 0; counter < layout.counterCount; ++counter) {
      const std::uint64_t value = path.block->counter(counter);
      // The others come after loops, and grow by many at once.
      increments += counter < layout.singleCounterCount ? value : std::min(value, 4 * calls);
    }
    seconds += (static_cast<double>(calls) * entryCost) +
               (static_cast<double>(increments) * incrementCost) +
               (static_cast<double>(path.timed.count) * timedCallCost);
    forEachCellTo(path, [&](const CallCell &cell) { callsByCell.push_back(cell.calls); });
  }
  return seconds + (static_cast<double>(callsPastCache(std::move(callsByCell))) * cacheMissCost);
}

} // namespace tickwood::runtime
