#include "tools/trace/state_lanes.h"

#include <fmt/format.h>

namespace tickwood::trace {

void StateLanes::begin(Family family, RegionIndex region, Time time, Details details) {
  if (isTaken.all())
    endForgottenState(time);
  std::uint8_t slot = 0;
  while (slot < mostLanes && isTaken[slot])
    ++slot;
  open[family][region].push_back(slot);
  if (slot == mostLanes) {
    sink.point({threadLane, time}, region, std::array{Detail{"state", "begins"}});
    return;
  }
  if (slot == lanes.size()) {
    Lane lane = catalogue.lanes[threadLane];
    lane.kind = Lane::States;
    lane.name = fmt::format("{}, states {}", lane.name, slot + 1);
    lanes.push_back(catalogue.lanes.size());
    catalogue.lanes.push_back(std::move(lane));
  }
  isTaken[slot] = true;
  sink.enter({lanes[slot], time}, region, details);
}

void StateLanes::end(Family family, RegionIndex region, Time time, Details details) {
  std::deque<std::uint8_t> &slots = open[family][region];
  if (slots.empty())
    return;
  close(family == User ? slots.front() : slots.back(), region, time, details);
  if (family == User)
    slots.pop_front();
  else
    slots.pop_back();
}

void StateLanes::endAll(Family family, Time time) {
  for (const auto &[region, slots] : open[family])
    for (const std::uint8_t slot : slots)
      if (slot != mostLanes)
        close(slot, region, time, {});
  open[family].clear();
}

void StateLanes::endForgottenState(Time time) {
  const auto mostOpen = std::ranges::max_element(
      open[User], {}, [](const auto &instances) { return instances.second.size(); });
  if (mostOpen != open[User].end() && mostOpen->second.size() > 1)
    end(User, mostOpen->first, time, std::array{Detail{"state", "left open"}});
}

void StateLanes::close(std::uint8_t slot, RegionIndex region, Time time, Details details) {
  if (slot == mostLanes) {
    sink.point({threadLane, time}, region, std::array{Detail{"state", "ends"}});
    return;
  }
  isTaken[slot] = false;
  sink.leave({lanes[slot], time}, region, details);
}

} // namespace tickwood::trace
