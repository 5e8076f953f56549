#pragma once

#include "tools/trace/timeline.h"

#include <bitset>
#include <deque>

namespace tickwood::trace {

/// The stages, regions and MPE states of one thread. They may overlap each other and the calls, so
/// each takes the first free lane beside the thread's. Past `mostLanes`, they show as two points.
class StateLanes {
public:
  static constexpr std::size_t mostLanes = 32;

  /// An end closes the newest open scope of its name, but the oldest MPE state.
  enum Family : std::uint8_t { Scope, User };

  StateLanes(Catalogue &catalogue, Sink &sink, LaneIndex threadLane)
      : catalogue(catalogue), sink(sink), threadLane(threadLane) {}

  void begin(Family family, RegionIndex region, Time time, Details details = {});
  /// Does nothing unless one is open.
  void end(Family family, RegionIndex region, Time time, Details details = {});
  void endAll(Family family, Time time);

private:
  /// An MPE state that a client keeps beginning without ending would take every lane.
  void endForgottenState(Time time);
  void close(std::uint8_t slot, RegionIndex region, Time time, Details details);

  Catalogue &catalogue;
  Sink &sink;
  LaneIndex threadLane;
  std::vector<LaneIndex> lanes;
  std::bitset<mostLanes> isTaken;
  /// For each family and region, the slots of its open instances; `mostLanes` for none.
  std::array<std::map<RegionIndex, std::deque<std::uint8_t>>, 2> open;
};

} // namespace tickwood::trace
