#include "runtime/output/collection.h"

#include "runtime/hooks/library_calls.h"
#include "runtime/os/files.h"
#include "runtime/output/hook_cost.h"
#include "runtime/output/record_reader.h"
#include "runtime/sampling/laps.h"
#include "runtime/sampling/sampler.h"
#include "runtime/state/process.h"

#include <fmt/format.h>

#include <charconv>
#include <mutex>

#include <fcntl.h>

namespace tickwood::runtime {
namespace {

/// Not getrusage's figure, which can be that of the program that ran before an exec.
double peakResidentBytes() {
  constexpr std::string_view label = "VmHWM:";
  const std::string status = File("/proc/self/status", O_RDONLY).readStart();
  const std::size_t digits = status.find_first_of("0123456789", status.find(label));
  std::uint64_t kibibytes = 0;
  if (digits != std::string::npos)
    std::from_chars(&status[digits], &status[status.size()], kibibytes);
  return static_cast<double>(kibibytes) * 1024;
}

std::vector<PeerTraffic> sendsOf(const RecordPool &records) {
  std::map<std::uint32_t, PeerTraffic> byRank;
  for (ThreadRecord *record : records.all()) {
    const std::lock_guard lock(record->tree.mutex);
    if (const auto *sends = record->partIfAny<Sends>())
      for (const auto &[rank, traffic] : sends->byRank) {
        PeerTraffic &sum = byRank[rank];
        sum = {.rank = rank,
               .messages = sum.messages + traffic.messages,
               .bytes = sum.bytes + traffic.bytes};
      }
  }
  std::vector<PeerTraffic> sends;
  sends.reserve(byRank.size());
  for (const auto &[rank, traffic] : byRank)
    sends.push_back(traffic);
  return sends;
}

std::uint64_t addSpot(Profile &profile, const Samples::Place &place,
                      const std::vector<BinaryHistory::Mapping> &present) {
  const auto locate = [&](std::uintptr_t address) {
    const BinaryHistory::Mapping *mapping = process().binaries.find(address, place.era, present);
    if (mapping == nullptr)
      return CodeAddress();
    profile.binaries.try_emplace(mapping->binary.id, mapping->binary);
    return CodeAddress{mapping->binary.id, address - mapping->bias};
  };
  Spot spot{.address = locate(place.address),
            .caller = locate(place.caller),
            .isInKernel = place.mode != Samples::User,
            .hadFewFaults = place.mode == Samples::KernelWithFewFaults};
  if (spot.isResolved())
    return 0;
  const std::uint64_t id = spot.identify();
  profile.spots.try_emplace(id, std::move(spot));
  return id;
}

void addThreads(Profile &profile, const std::vector<BinaryHistory::Mapping> &present) {
  Process &state = process();
  ProcessDetail &detail = profile.processes.front();
  // An ending thread's calls are timed in any mode.
  const double secondsPerTick =
      state.options.timing == Timing::Off ? 0 : profile.run.clockResolution;
  const SpotOf spotOf = [&](const Samples::Place &place) {
    return addSpot(profile, place, present);
  };
  std::map<std::uint32_t, CallTree> trees;
  for (ThreadRecord *record : state.records.all()) {
    CallTree tree = readRecord(*record, secondsPerTick, spotOf);
    detail.overhead += costOfHooks(*record, profile.run.timedCallCost);
    if (const auto [entry, isFirst] = trees.try_emplace(record->threadNumber); isFirst)
      entry->second = std::move(tree);
    else
      entry->second.merge(tree);
    if (record->tree.hasMergedCycles())
      profile.run.addNote("Many functions here call each other in turn, so their call paths were "
                          "merged. Counts, callers and self times are as usual, but the totals of "
                          "those functions are rough.");
  }
  for (auto &[number, tree] : trees)
    detail.threads.push_back({.number = number,
                              .threadCount = state.records.threadsNumbered(number),
                              .tree = std::move(tree)});
}

} // namespace

Profile collectProfile(std::string_view ending) {
  Process &state = process();
  if (ending.empty())
    notify(&Observer::flushLibraries);
  notify(&Observer::flush);
  if (tickwood_thread.lapDue != ThreadState().lapDue)
    endLap();
  const std::vector<BinaryHistory::Mapping> present = state.binaries.survey();
  const double peakMemory = peakResidentBytes();
  const std::lock_guard lock(state.mutex);
  Profile profile{.run = state.run, .functions = state.functions.all()};
  profile.run.clockResolution = clock::secondsPerTick();
  profile.run.timedCallCost = clock::timedCallCost();
  profile.run.unmatchedRules = state.filterUsage.unmatchedRules();
  std::ranges::move(state.functions.unmatchedRunRules(profile.functions),
                    std::back_inserter(profile.run.unmatchedRules));
  for (const std::string &stage : state.functions.idleRunStages(profile.functions))
    profile.run.addNote(fmt::format(
        "TICKWOOD_RUN_FILTER gives the stage {} only to functions that were folded into their "
        "callers. Put that rule in the filter that you compile with.",
        stage));
  profile.run.jobSize = state.place.size;
  if (const std::uint64_t dropped = Process::droppedCalls; dropped != 0)
    profile.run.addNote(fmt::format("Memory ran out, and {} calls were not recorded.", dropped));
  if (Process::hasMissedFiberSwitch)
    profile.run.addNote("The program switches between fibers in a way that Tickwood does not know, "
                        "so callers and times can be wrong. Name the function that switches in a "
                        "filter, as 'yields NAME', and compile again.");

  ProcessDetail &detail = profile.processes.emplace_back(ProcessDetail{
      .rank = state.place.rank,
      .pid = state.pid,
      .host = state.run.host,
      .startTime = state.startTime,
      .ending = std::string(ending),
      .peakMemory = peakMemory,
      .sends = sendsOf(state.records),
      .overhead =
          (static_cast<double>(ticksInRuntime) * profile.run.clockResolution) + costOfSamples()});
  addThreads(profile, present);
  detail.wallTime = clock::uptime() - state.uptimeAtStart;
  notify(&Observer::collect, profile);
  return profile;
}

} // namespace tickwood::runtime
