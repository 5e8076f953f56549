#pragma once

#include "common/format/message.h"
#include "common/model/profile.h"

// The protobuf field numbers of the profile format, for the writer and the reader alike.
// A released number keeps its meaning for ever. docs/file-formats.md lists them too.

namespace tickwood::schema {

void fields(Is<RunInfo> auto &run, auto &&field) {
  field(1, run.command);
  field(2, run.host);
  field(3, run.startTime);
  field(4, run.timing);
  field(5, run.clock);
  field(6, run.clockResolution);
  field(7, run.timedCallCost);
  field(8, run.jobSize);
  field(9, run.unmatchedRules);
  field(10, run.trace);
  field(11, run.notes);
}

void fields(Is<Function> auto &function, auto &&field) {
  field(1, function.id);
  field(2, function.name);
  field(3, function.signature);
  field(4, function.symbol);
  field(5, function.file);
  field(6, function.line);
  field(7, function.kind);
  field(8, function.hooked);
  field(9, function.folded);
  field(10, function.stage);
  field(11, function.eventClass);
  field(12, function.hidden);
  field(13, function.fingerprint);
}

void fields(Is<CallPath> auto &path, auto &&field) {
  field(1, path.parent);
  field(2, path.function);
  field(3, path.metrics.calls);
  field(4, path.metrics.openFrames);
  field(5, path.metrics.self);
  field(6, path.metrics.variance);
  field(7, path.metrics.timed.count);
  field(8, path.metrics.timed.mean);
  field(9, path.metrics.timed.squaredDeviations);
  field(10, path.metrics.timed.min);
  field(11, path.metrics.timed.max);
  field(12, path.metrics.counters.values);
  field(13, path.metrics.spots);
}

void fields(Is<SpotTime> auto &time, auto &&field) {
  field(1, time.spot);
  field(2, time.seconds);
  field(3, time.variance);
}

void fields(Is<Spot> auto &spot, auto &&field) {
  field(1, spot.id);
  field(2, spot.file);
  field(3, spot.line);
  field(4, spot.fileHash);
  field(5, spot.loopFile);
  field(6, spot.loopLine);
  field(7, spot.vectorWidth);
  field(8, spot.whyScalar);
  field(9, spot.outside);
  field(10, spot.library);
  field(11, spot.address.binary);
  field(12, spot.address.offset);
  field(13, spot.caller.binary);
  field(14, spot.caller.offset);
  field(15, spot.isInKernel);
  field(16, spot.hadFewFaults);
}

void fields(Is<Binary> auto &binary, auto &&field) {
  field(1, binary.id);
  field(2, binary.path);
  field(3, binary.buildId);
  field(4, binary.loadedAt);
}

void fields(Is<RankSpread> auto &spread, auto &&field) {
  field(1, spread.min);
  field(2, spread.max);
  field(3, spread.sum);
  field(4, spread.minRank);
  field(5, spread.maxRank);
}

void fields(Is<FunctionSpread> auto &spread, auto &&field) {
  field(1, spread.total);
  field(2, spread.self);
}

void fields(Is<Load> auto &load, auto &&field) {
  field(1, load.stage);
  field(2, load.elapsed);
  field(3, load.outsideMpi);
  field(4, load.caused);
  field(5, load.threads);
  field(6, load.threadTime);
  field(7, load.serialIdle);
  field(8, load.teamIdle);
  field(9, load.scheduling);
}

void fields(Is<Culprit> auto &culprit, auto &&field) {
  field(1, culprit.function);
  field(2, culprit.isThread);
  field(3, culprit.rank);
  field(4, culprit.thread);
  field(5, culprit.seconds);
}

void fields(Is<Totals> auto &totals, auto &&field) {
  field(1, totals.ranks);
  field(2, totals.firstRank);
  field(3, totals.threads);
  field(4, totals.wallTime);
  field(5, totals.tree);
  field(6, totals.pathSpreads);
  field(7, totals.functionSpreads);
  field(8, totals.peakMemory);
  field(9, totals.overhead);
  field(10, totals.load);
  field(11, totals.stageLoads);
  field(12, totals.culprits);
}

void fields(Is<ThreadDetail> auto &thread, auto &&field) {
  field(1, thread.number);
  field(2, thread.threadCount);
  field(3, thread.tree);
}

void fields(Is<ObjectCounts> auto &objects, auto &&field) {
  field(1, objects.type);
  field(2, objects.stage);
  field(3, objects.created);
  field(4, objects.destroyed);
  field(5, objects.createdBytes);
  field(6, objects.peakLive);
}

void fields(Is<PeerTraffic> auto &traffic, auto &&field) {
  field(1, traffic.rank);
  field(2, traffic.messages);
  field(3, traffic.bytes);
}

void fields(Is<ProcessDetail> auto &process, auto &&field) {
  field(1, process.rank);
  field(2, process.pid);
  field(3, process.host);
  field(4, process.startTime);
  field(5, process.wallTime);
  field(6, process.ending);
  field(7, process.threads);
  field(8, process.peakMemory);
  field(9, process.objects);
  field(10, process.sends);
  field(11, process.overhead);
  field(12, process.jobTime);
  field(13, process.teamSize);
}

enum ProfileField : std::uint8_t {
  RunField = 1,
  FunctionsField,
  TotalsField,
  ProcessesField,
  SpotsField,
  BinariesField
};

void fields(Is<Profile> auto &profile, auto &&field) {
  field(RunField, profile.run);
  field(FunctionsField, profile.functions);
  field(TotalsField, profile.totals);
  field(ProcessesField, profile.processes);
  field(SpotsField, profile.spots);
  field(BinariesField, profile.binaries);
}

// The unused parameters here and below let message.h find these by argument-dependent lookup.

constexpr Timing lastValue(Timing /*type*/, FieldReader & /*finder*/) { return Timing::Off; }
constexpr FunctionKind lastValue(FunctionKind /*type*/, FieldReader & /*finder*/) {
  return static_cast<FunctionKind>(functionKindNames.size() - 1);
}

// These two are stored as lists, and are built up as they are read.

inline std::span<const CallPath> elementsOf(const CallTree &tree, FieldWriter & /*finder*/) {
  return tree.paths().subspan(1);
}

inline void addElement(CallTree &tree, FieldReader &reader) {
  CallPath path;
  reader.read(path);
  const PathIndex index = tree.size();
  require(path.parent < index, "a call path comes before its parent");
  require(tree.child(path.parent, path.function) == index, "a call path is listed twice");
  require(std::ranges::adjacent_find(path.metrics.spots, std::greater_equal(), &SpotTime::spot) ==
              path.metrics.spots.end(),
          "the spots of a call path are out of order");
  tree.metrics(index) = std::move(path.metrics);
}

inline void addElement(FunctionTable &table, FieldReader &reader) {
  Function function;
  reader.read(function);
  const FunctionIndex index = table.size();
  require(table.add(std::move(function)) == index, "a function is listed twice");
}

inline constexpr std::string_view magic = "TICKWOOD";

/// Follows the magic. Like PartHeader, it is stored as it lies in memory.
struct FileHeader {
  std::uint64_t version;
  std::uint64_t partsSize;
};

struct PartHeader {
  std::uint64_t size;
  std::uint64_t checksum;
};

} // namespace tickwood::schema
