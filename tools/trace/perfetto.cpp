#include "tools/trace/formats.h"

#include <protozero/pbf_writer.hpp>

namespace tickwood::trace {
namespace {

using protozero::pbf_writer;

// Field numbers and values from Perfetto's perfetto_trace.proto.
constexpr protozero::pbf_tag_type tracePacket = 1;

namespace packet {
enum : std::uint8_t {
  Timestamp = 8,
  SequenceId = 10,
  TrackEvent = 11,
  InternedData = 12,
  SequenceFlags = 13,
  TrackDescriptor = 60
};
enum Flags : std::uint8_t { ClearsState = 1, NeedsState = 2 };
} // namespace packet

namespace event {
enum : std::uint8_t {
  CategoryIds = 3,
  Annotations = 4,
  Type = 9,
  NameId = 10,
  Track = 11,
  Categories = 22,
  Name = 23,
  CounterValue = 30,
  Flows = 47,
  EndingFlows = 48,
  Correlation = 52
};
enum Kind : std::uint8_t { Begin = 1, End, Instant, Counter };
} // namespace event

namespace track {
enum : std::uint8_t {
  Id = 1,
  Name,
  Process,
  Thread,
  Parent,
  Counter = 8,
  Rank = 12,
  ProcessOrder = 19
};
constexpr std::uint32_t byRank = 1;
enum : std::uint8_t { Pid = 1, Tid, ThreadName = 5, ProcessName = 6, UnitName = 6 };
} // namespace track

namespace interned {
enum : std::uint8_t { Categories = 1, Names };
enum : std::uint8_t { Id = 1, Text };
} // namespace interned

namespace annotation {
enum : std::uint8_t { Unsigned = 3, Signed, Real, Text, Pointer, Name = 10 };
} // namespace annotation

void annotate(pbf_writer &trackEvent, Details details) {
  for (const Detail &detail : details) {
    pbf_writer entry(trackEvent, event::Annotations);
    entry.add_string(annotation::Name, detail.name);
    if (const auto *number = std::get_if<std::uint64_t>(&detail.value))
      entry.add_uint64(annotation::Unsigned, *number);
    else if (const auto *integer = std::get_if<std::int64_t>(&detail.value))
      entry.add_int64(annotation::Signed, *integer);
    else if (const auto *real = std::get_if<double>(&detail.value))
      entry.add_double(annotation::Real, *real);
    else if (const auto *pointer = std::get_if<Detail::Pointer>(&detail.value))
      entry.add_uint64(annotation::Pointer, pointer->address);
    else
      entry.add_string(annotation::Text, textOf(detail));
  }
}

/// Perfetto gives one colour to slices that are correlated, and otherwise one to each name.
bool isColouredByClass(const Region &region) {
  return region.kind != FunctionKind::Region && region.kind != FunctionKind::Stage &&
         region.eventClass != std::string_view(plainFunctions);
}

class PerfettoSink : public Sink {
public:
  PerfettoSink(const Catalogue &catalogue, std::ostream &out)
      : catalogue(catalogue), out(out), processTracks(catalogue.recording.processes.size()) {
    writePacket(packet::ClearsState, [](pbf_writer &outer) {
      pbf_writer root(outer, packet::TrackDescriptor);
      root.add_uint64(track::Id, 0);
      root.add_uint32(track::ProcessOrder, track::byRank);
    });
  }

  void enter(Moment at, RegionIndex region, Details details) override {
    writeNamed(event::Begin, at, region, details);
  }

  void leave(Moment at, RegionIndex /*region*/, Details details) override {
    writeEvent(event::End, trackOf(at.lane), at.time,
               [&](pbf_writer &fields) { annotate(fields, details); });
  }

  void point(Moment at, RegionIndex region, Details details) override {
    writeNamed(event::Instant, at, region, details);
  }

  void message(Moment at, const Message &message) override {
    writeMpi(at, message.isSend ? "send" : "receive", detailsOf(message, catalogue),
             message.isSend ? event::Flows : event::EndingFlows, message.arrow);
  }

  void collective(Moment at, const Collective &collective) override {
    writeMpi(at, "collective", detailsOf(collective, catalogue));
  }

  void step(Moment at, Step step, std::uint64_t subject) override {
    if (step == Step::NewCommunicator || step == Step::FreeCommunicator)
      writeMpi(at, step == Step::NewCommunicator ? "create" : "free",
               std::array{Detail{"name", catalogue.recording.communicators[subject].name}});
  }

  void sample(Moment at, std::uint32_t meter, std::int64_t value) override {
    const std::uint64_t parent = trackOf(*catalogue.lanes[at.lane].process);
    std::uint64_t &id = meterTracks[{parent, meter}];
    if (id == 0)
      id = describeTrack([&](pbf_writer &fields) {
        fields.add_uint64(track::Parent, parent);
        fields.add_string(track::Name, catalogue.meters[meter].name);
        pbf_writer(fields, track::Counter)
            .add_string(track::UnitName, catalogue.meters[meter].unit);
      });
    writeEvent(event::Counter, id, at.time,
               [&](pbf_writer &fields) { fields.add_int64(event::CounterValue, value); });
  }

  void finish() override { drain(bytes, out, 0); }

private:
  void writePacket(packet::Flags flags, const auto &fill) {
    drain(bytes, out);
    pbf_writer trace(bytes);
    pbf_writer fields(trace, tracePacket);
    fields.add_uint32(packet::SequenceId, 1);
    fields.add_uint32(packet::SequenceFlags, flags);
    fill(fields);
  }

  void writeEvent(event::Kind kind, std::uint64_t trackId, Time time, const auto &fill) {
    writePacket(packet::NeedsState, [&](pbf_writer &outer) {
      outer.add_uint64(packet::Timestamp, time);
      pbf_writer fields(outer, packet::TrackEvent);
      fields.add_uint32(event::Type, kind);
      fields.add_uint64(event::Track, trackId);
      fill(fields);
    });
  }

  void writeNamed(event::Kind kind, Moment at, RegionIndex region, Details details) {
    const std::uint64_t category = categoryOf(region);
    writeEvent(kind, trackOf(at.lane), at.time, [&](pbf_writer &fields) {
      fields.add_uint64(event::NameId, region + 1);
      fields.add_uint64(event::CategoryIds, category);
      if (isColouredByClass(catalogue.regions[region]))
        fields.add_uint64(event::Correlation, category);
      annotate(fields, details);
    });
  }

  void writeMpi(Moment at, const char *name, Details details,
                protozero::pbf_tag_type flowField = event::Flows, std::uint64_t arrow = 0) {
    writeEvent(event::Instant, trackOf(at.lane), at.time, [&](pbf_writer &fields) {
      fields.add_string(event::Name, name);
      fields.add_string(event::Categories, "MPI");
      if (arrow != 0)
        fields.add_fixed64(flowField, arrow);
      annotate(fields, details);
    });
  }

  void intern(protozero::pbf_tag_type table, std::uint64_t id, const std::string &text) {
    writePacket(packet::NeedsState, [&](pbf_writer &outer) {
      pbf_writer tables(outer, packet::InternedData);
      pbf_writer entry(tables, table);
      entry.add_uint64(interned::Id, id);
      entry.add_string(interned::Text, text);
    });
  }

  /// Interns the region's name and class at their first use.
  std::uint64_t categoryOf(RegionIndex index) {
    if (index >= categoriesOfRegions.size())
      categoriesOfRegions.resize(index + 1);
    if (categoriesOfRegions[index] == 0) {
      const Region &region = catalogue.regions[index];
      const auto [entry, isNew] = categories.try_emplace(region.eventClass, categories.size() + 1);
      if (isNew)
        intern(interned::Categories, entry->second, region.eventClass);
      intern(interned::Names, index + 1, region.name);
      categoriesOfRegions[index] = entry->second;
    }
    return categoriesOfRegions[index];
  }

  std::uint64_t describeTrack(const auto &fill) {
    writePacket(packet::NeedsState, [&](pbf_writer &outer) {
      pbf_writer fields(outer, packet::TrackDescriptor);
      fields.add_uint64(track::Id, ++trackCount);
      fill(fields);
    });
    return trackCount;
  }

  /// Real process ids may repeat across hosts, and would not sort by rank.
  [[nodiscard]] std::uint64_t pidOf(const RecordedProcess &process) const {
    return catalogue.indexOf(process) + 1;
  }

  std::uint64_t trackOf(const RecordedProcess &process) {
    std::uint64_t &id = processTracks[catalogue.indexOf(process)];
    if (id == 0)
      id = describeTrack([&](pbf_writer &outer) {
        outer.add_uint64(track::Rank, pidOf(process));
        pbf_writer fields(outer, track::Process);
        fields.add_uint64(track::Pid, pidOf(process));
        fields.add_string(track::ProcessName, catalogue.nameOf(process) + " on " + process.host);
      });
    return id;
  }

  std::uint64_t trackOf(LaneIndex index) {
    if (index >= laneTracks.size())
      laneTracks.resize(index + 1);
    if (laneTracks[index] == 0)
      laneTracks[index] = describeLane(index);
    return laneTracks[index];
  }

  std::uint64_t describeLane(LaneIndex index) {
    const Lane &lane = catalogue.lanes[index];
    const std::uint64_t parent = trackOf(*lane.process);
    return describeTrack([&](pbf_writer &outer) {
      if (lane.kind == Lane::States) {
        // Perfetto stacks tracks of one name into one.
        outer.add_uint64(track::Parent, parent);
        outer.add_string(track::Name, lane.name.substr(0, lane.name.rfind(' ')));
        return;
      }
      pbf_writer fields(outer, track::Thread);
      fields.add_uint64(track::Pid, pidOf(*lane.process));
      fields.add_uint64(track::Tid, processTracks.size() + 1 + index);
      fields.add_string(track::ThreadName, lane.name);
    });
  }

  const Catalogue &catalogue;
  std::ostream &out;
  std::string bytes;
  std::uint64_t trackCount = 0;
  // In these, 0 stands for one that has not been described yet.
  std::vector<std::uint64_t> processTracks;
  std::vector<std::uint64_t> laneTracks;
  std::map<std::pair<std::uint64_t, std::uint32_t>, std::uint64_t> meterTracks;
  std::vector<std::uint64_t> categoriesOfRegions;
  std::map<std::string, std::uint64_t> categories;
};

} // namespace

std::unique_ptr<Sink> makePerfettoSink(const Catalogue &catalogue, std::ostream &out) {
  return std::make_unique<PerfettoSink>(catalogue, out);
}

} // namespace tickwood::trace
