#include "tools/trace/cut.h"

namespace tickwood::trace {
namespace {

class CutSink : public Sink {
public:
  CutSink(const Catalogue &catalogue, const Cut &cut, Sink &output)
      : catalogue(catalogue), cut(cut), output(output) {}

  void enter(Moment at, RegionIndex region, Details details) override {
    if (admits(at))
      output.enter(at, region, details);
    open[at.lane].push_back({region, {details.begin(), details.end()}});
  }

  void leave(Moment at, RegionIndex region, Details details) override {
    if (admits(at))
      output.leave(at, region, details);
    open[at.lane].pop_back();
  }

  void point(Moment at, RegionIndex region, Details details) override {
    if (admits(at))
      output.point(at, region, details);
  }

  /// An end of a message whose start was cut would be paired with the wrong one by OTF2's readers.
  void message(Moment at, const Message &message) override {
    const bool isInside = admits(at);
    if (message.isSend && at.time < cut.from)
      earlyArrows.insert(message.arrow);
    const bool wasSentEarly = !message.isSend && earlyArrows.erase(message.arrow) != 0;
    if (isInside && !wasSentEarly)
      output.message(at, message);
  }

  void collective(Moment at, const Collective &collective) override {
    Collective shortened = collective;
    shortened.start = std::max(collective.start, cut.from);
    if (admits(at))
      output.collective(at, shortened);
  }

  void sample(Moment at, std::uint32_t meter, std::int64_t value) override {
    if (admits(at))
      output.sample(at, meter, value);
  }

  void step(Moment at, Step step, std::uint64_t subject) override {
    if (admits(at))
      output.step(at, step, subject);
  }

  void finish() override { output.finish(); }

private:
  struct Slice {
    RegionIndex region;
    std::vector<Detail> details;
  };

  enum Phase : std::uint8_t { Before, Inside, After };

  [[nodiscard]] bool shows(LaneIndex lane) const {
    return cut.hasRank(catalogue.lanes[lane].process->rank);
  }

  /// Also opens or closes every slice, if time has just passed an edge. A thread that has waited
  /// for a send can lag behind the others, and its time is then moved to the edge.
  bool admits(Moment &at) {
    open.resize(catalogue.lanes.size());
    if (phase == Before && at.time >= cut.from) {
      phase = Inside;
      for (LaneIndex lane = 0; lane < open.size(); ++lane)
        for (const Slice &slice : open[lane])
          if (shows(lane))
            output.enter({lane, cut.from}, slice.region, slice.details);
    }
    if (phase == Inside && at.time > cut.to) {
      phase = After;
      for (LaneIndex lane = 0; lane < open.size(); ++lane)
        for (auto slice = open[lane].rbegin(); slice != open[lane].rend(); ++slice)
          if (shows(lane))
            output.leave({lane, cut.to}, slice->region, {});
    }
    if (phase == Inside)
      at.time = std::max(at.time, cut.from);
    return phase == Inside && shows(at.lane);
  }

  const Catalogue &catalogue;
  const Cut &cut;
  Sink &output;
  Phase phase = Before;
  std::vector<std::vector<Slice>> open; ///< By lane.
  std::set<std::uint64_t> earlyArrows;
};

} // namespace

std::unique_ptr<Sink> makeCutSink(const Catalogue &catalogue, const Cut &cut, Sink &output) {
  return std::make_unique<CutSink>(catalogue, cut, output);
}

} // namespace tickwood::trace
