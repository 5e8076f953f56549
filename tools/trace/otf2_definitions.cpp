#include "tools/trace/otf2_definitions.h"

#include "common/text/error.h"
#include "tools/trace/otf2_roles.h"

#include <fmt/format.h>

#include <numeric>

namespace tickwood::trace {
namespace {

class DefinitionWriter {
public:
  DefinitionWriter(OTF2_GlobalDefWriter *writer, Otf2Definitions &used, const Catalogue &catalogue)
      : writer(writer), used(used), catalogue(catalogue), recording(catalogue.recording) {}

  void write() {
    const Time first = std::min(used.first, used.last);
    check(OTF2_GlobalDefWriter_WriteClockProperties(writer, 1'000'000'000, first,
                                                    used.last - first + 1,
                                                    recording.processes.front().startTime + first));
    text("");
    writeLocations();
    writeRegions();
    writeMeters();
    writeCommunicators();
    OTF2_AttributeRef number = 0;
    for (const auto &[name, type] : used.attributes.keys)
      check(OTF2_GlobalDefWriter_WriteAttribute(writer, number++, text(name), text(""), type));
  }

private:
  /// A string must be defined before the definition that uses it.
  OTF2_StringRef text(const std::string &value) {
    constexpr std::size_t longest = 1 << 16;
    const OTF2_StringRef number = used.strings(value);
    for (; stringsWritten < used.strings.keys.size(); ++stringsWritten)
      check(OTF2_GlobalDefWriter_WriteString(
          writer, stringsWritten, used.strings.keys[stringsWritten].substr(0, longest).c_str()));
    return number;
  }

  OTF2_GroupRef group(const std::string &name, OTF2_GroupType type, OTF2_Paradigm paradigm,
                      const std::vector<std::uint64_t> &members) {
    check(OTF2_GlobalDefWriter_WriteGroup(writer, groupCount, text(name), type, paradigm,
                                          OTF2_GROUP_FLAG_NONE, members.size(), members.data()));
    return groupCount++;
  }

  OTF2_SystemTreeNodeRef nodeOf(const std::string &host) {
    const auto [entry, isNew] = nodes.try_emplace(host, nodes.size() + 1);
    if (isNew)
      check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, entry->second, text(host),
                                                     text("node"), 0));
    return entry->second;
  }

  void writeLocations() {
    check(OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, text("job"), text("machine"),
                                                   OTF2_UNDEFINED_SYSTEM_TREE_NODE));
    std::map<std::string, OTF2_LocationGroupRef> processes;
    for (OTF2_LocationRef number = 0; number < used.locations.size(); ++number) {
      const Otf2Definitions::Location &location = used.locations[number];
      const RecordedProcess absent{.rank = location.rank, .host = "unknown"};
      const RecordedProcess &process = location.process != nullptr ? *location.process : absent;
      const auto [entry, isNew] =
          processes.try_emplace(catalogue.nameOf(process), processes.size());
      if (isNew)
        check(OTF2_GlobalDefWriter_WriteLocationGroup(
            writer, entry->second, text(entry->first), OTF2_LOCATION_GROUP_TYPE_PROCESS,
            nodeOf(process.host), OTF2_UNDEFINED_LOCATION_GROUP));
      check(OTF2_GlobalDefWriter_WriteLocation(writer, number, text(location.name), location.type,
                                               location.events, entry->second));
    }
  }

  /// Viewers colour regions by their groups.
  void writeRegions() {
    std::map<std::string, std::vector<std::uint64_t>> classes;
    for (RegionIndex number = 0; number < catalogue.regions.size(); ++number) {
      const Region &region = catalogue.regions[number];
      const auto [role, paradigm] = roleOf(region);
      check(OTF2_GlobalDefWriter_WriteRegion(
          writer, number, text(region.name),
          text(region.signature.empty() ? region.name : region.signature),
          text(region.colour.empty() ? "" : "colour " + region.colour), role, paradigm,
          OTF2_REGION_FLAG_NONE, text(region.file), region.line, 0));
      classes[region.eventClass].push_back(number);
    }
    for (const auto &[name, regions] : classes)
      group(name, OTF2_GROUP_TYPE_REGIONS, OTF2_PARADIGM_UNKNOWN, regions);
  }

  void writeMeters() {
    for (OTF2_MetricMemberRef number = 0; number < catalogue.meters.size(); ++number) {
      const Meter &meter = catalogue.meters[number];
      check(OTF2_GlobalDefWriter_WriteMetricMember(
          writer, number, text(meter.name), text(""), OTF2_METRIC_TYPE_OTHER,
          meter.isCumulative ? OTF2_METRIC_ACCUMULATED_START : OTF2_METRIC_ABSOLUTE_NEXT,
          OTF2_TYPE_INT64, OTF2_BASE_DECIMAL, 0, text(meter.unit)));
      check(OTF2_GlobalDefWriter_WriteMetricClass(
          writer, number, 1, &number, OTF2_METRIC_ASYNCHRONOUS, OTF2_RECORDER_KIND_CPU));
    }
  }

  void writeCommunicators() {
    std::vector<std::uint64_t> everyone(recording.ranks);
    std::iota(everyone.begin(), everyone.end(), 0);
    group("ranks", OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI, everyone);
    std::map<std::vector<std::uint64_t>, OTF2_GroupRef> groups;
    const auto groupOf = [&](const std::vector<std::uint64_t> &members) {
      const auto [entry, isNew] = groups.try_emplace(members);
      if (isNew)
        entry->second = group("", OTF2_GROUP_TYPE_COMM_GROUP, OTF2_PARADIGM_MPI, members);
      return entry->second;
    };
    for (OTF2_CommRef number = 0; number < recording.communicators.size(); ++number) {
      const Communicator &communicator = recording.communicators[number];
      const bool isKnown = hasKnownMembers(communicator, recording.ranks);
      const OTF2_GroupRef members = groupOf(isKnown ? communicator.members : everyone);
      const OTF2_CommFlag flags = used.communicatorsWithEvents.contains(number)
                                      ? OTF2_COMM_FLAG_CREATE_DESTROY_EVENTS
                                      : OTF2_COMM_FLAG_NONE;
      if (isKnown && !communicator.remoteMembers.empty())
        check(OTF2_GlobalDefWriter_WriteInterComm(writer, number, text(communicator.name), members,
                                                  groupOf(communicator.remoteMembers),
                                                  OTF2_UNDEFINED_COMM, flags));
      else
        check(OTF2_GlobalDefWriter_WriteComm(writer, number, text(communicator.name), members,
                                             OTF2_UNDEFINED_COMM, flags));
    }
  }

  OTF2_GlobalDefWriter *writer;
  Otf2Definitions &used;
  const Catalogue &catalogue;
  const Recording &recording;
  OTF2_StringRef stringsWritten = 0;
  OTF2_GroupRef groupCount = 0;
  std::map<std::string, OTF2_SystemTreeNodeRef> nodes;
};

} // namespace

void check(OTF2_ErrorCode result) {
  if (result != OTF2_SUCCESS)
    throw Error(
        fmt::format("cannot write the OTF2 archive: {}", OTF2_Error_GetDescription(result)));
}

bool hasKnownMembers(const Communicator &communicator, std::uint32_t ranks) {
  const auto isInJob = [&](std::uint64_t rank) { return rank < ranks; };
  return !communicator.members.empty() && std::ranges::all_of(communicator.members, isInJob) &&
         std::ranges::all_of(communicator.remoteMembers, isInJob);
}

void Otf2Definitions::write(OTF2_GlobalDefWriter *writer, const Catalogue &catalogue) {
  DefinitionWriter(writer, *this, catalogue).write();
}

} // namespace tickwood::trace
