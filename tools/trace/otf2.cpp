#include "common/text/error.h"
#include "tools/trace/formats.h"
#include "tools/trace/otf2_definitions.h"
#include "tools/trace/otf2_roles.h"

#include <utility>

#include <sys/resource.h>

namespace tickwood::trace {
namespace {

/// By default OTF2 gathers up to 128 MB for each location. Refused a second chunk, it flushes.
void *allocateChunk(void * /*user*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/,
                    void **chunk, std::uint64_t size) {
  return *chunk == nullptr ? *chunk = std::malloc(size) : nullptr;
}

void freeChunk(void * /*user*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/, void **chunk,
               bool /*isFinal*/) {
  std::free(std::exchange(*chunk, nullptr));
}

constexpr OTF2_MemoryCallbacks oneChunkEach{allocateChunk, freeChunk};
constexpr OTF2_FlushCallbacks alwaysFlush{[](void *, OTF2_FileType, OTF2_LocationRef, void *,
                                             bool) -> OTF2_FlushType { return OTF2_FLUSH; },
                                          nullptr};

/// OTF2 keeps a file open for each location.
void allowManyFiles() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

template <typename Handle> Handle *checked(Handle *handle) {
  check(handle != nullptr ? OTF2_SUCCESS : OTF2_ERROR_FILE_CAN_NOT_OPEN);
  return handle;
}

class Otf2Sink : public Sink {
public:
  Otf2Sink(const Catalogue &catalogue, const std::string &directory, const std::string &name)
      : catalogue(catalogue),
        archive(checked(OTF2_Archive_Open(directory.c_str(), name.c_str(), OTF2_FILEMODE_WRITE,
                                          OTF2_CHUNK_SIZE_MIN, OTF2_UNDEFINED_UINT64,
                                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE))) {
    allowManyFiles();
    check(OTF2_Archive_SetFlushCallbacks(archive, &alwaysFlush, nullptr));
    check(OTF2_Archive_SetMemoryCallbacks(archive, &oneChunkEach, nullptr));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive));
    check(OTF2_Archive_SetCreator(archive, "Tickwood"));
    check(OTF2_Archive_SetDescription(archive,
                                      catalogue.recording.processes.front().command.c_str()));
    check(OTF2_Archive_OpenEvtFiles(archive));
    for (std::uint32_t rank = 0; rank < catalogue.recording.ranks; ++rank)
      definitions.locations.push_back({.rank = rank, .name = "thread 0"});
    for (const RecordedProcess &process : catalogue.recording.processes)
      if (!process.isForked)
        definitions.locations[process.rank].process = &process;
  }

  Otf2Sink(const Otf2Sink &) = delete;
  Otf2Sink &operator=(const Otf2Sink &) = delete;
  ~Otf2Sink() override {
    if (archive != nullptr)
      OTF2_Archive_Close(archive);
  }

  void enter(Moment at, RegionIndex region, Details details) override {
    write(OTF2_EvtWriter_Enter, at, details, region);
  }

  void leave(Moment at, RegionIndex region, Details details) override {
    write(OTF2_EvtWriter_Leave, at, details, region);
  }

  void point(Moment at, RegionIndex region, Details details) override {
    enter(at, region, details);
    leave(at, region, {});
  }

  void message(Moment at, const Message &message) override {
    const std::optional<std::uint32_t> peer = rankIn(message.communicator, message.peer);
    if (!peer)
      return;
    const auto writeMessage = [&](auto function, auto... request) {
      write(function, at, {}, *peer, message.communicator, message.tag, message.bytes, request...);
    };
    if (message.isSend && message.request != 0) {
      openRequests.insert(requestOf(at, message.request));
      writeMessage(OTF2_EvtWriter_MpiIsend, message.request);
    } else if (closeRequest(at, message.request)) {
      writeMessage(OTF2_EvtWriter_MpiIrecv, message.request);
    } else {
      writeMessage(message.isSend ? OTF2_EvtWriter_MpiSend : OTF2_EvtWriter_MpiRecv);
    }
  }

  void collective(Moment at, const Collective &collective) override {
    const std::optional<Operation> operation =
        blockingCollectiveOf(catalogue.regions[collective.call].name);
    if (!operation) {
      point(at, collective.call, detailsOf(collective, catalogue));
      return;
    }
    write(OTF2_EvtWriter_MpiCollectiveBegin, {at.lane, collective.start}, {});
    write(OTF2_EvtWriter_MpiCollectiveEnd, at, {}, operation->code, collective.communicator,
          operation->hasRoot() ? rootOf(at, collective) : OTF2_COLLECTIVE_ROOT_NONE,
          collective.bytes, collective.receivedBytes);
  }

  void sample(Moment at, std::uint32_t meter, std::int64_t value) override {
    const OTF2_Type type = OTF2_TYPE_INT64;
    const OTF2_MetricValue reading{.signed_int = value};
    write(OTF2_EvtWriter_Metric, at, {}, meter, 1, &type, &reading);
  }

  void step(Moment at, Step step, std::uint64_t subject) override {
    switch (step) {
    case Step::Post:
      openRequests.insert(requestOf(at, subject));
      write(OTF2_EvtWriter_MpiIrecvRequest, at, {}, subject);
      break;
    case Step::Cancel:
    case Step::SendDone:
      if (closeRequest(at, subject))
        write(step == Step::Cancel ? OTF2_EvtWriter_MpiRequestCancelled
                                   : OTF2_EvtWriter_MpiIsendComplete,
              at, {}, subject);
      break;
    case Step::NewCommunicator:
      writeLifeEvent(OTF2_EvtWriter_CommCreate, OTF2_COLLECTIVE_OP_CREATE_HANDLE, at, subject);
      break;
    case Step::FreeCommunicator:
      writeLifeEvent(OTF2_EvtWriter_CommDestroy, OTF2_COLLECTIVE_OP_DESTROY_HANDLE, at, subject);
      break;
    }
  }

  void finish() override {
    const std::size_t count = definitions.locations.size();
    for (OTF2_LocationRef location = 0; location < count; ++location) {
      OTF2_EvtWriter *writer = checked(OTF2_Archive_GetEvtWriter(archive, location));
      check(OTF2_EvtWriter_GetNumberOfEvents(writer, &definitions.locations[location].events));
      check(OTF2_Archive_CloseEvtWriter(archive, writer));
    }
    check(OTF2_Archive_CloseEvtFiles(archive));
    check(OTF2_Archive_SetDefChunkSize(archive, definitionChunkSize()));
    // Readers want these files, though they are empty.
    check(OTF2_Archive_OpenDefFiles(archive));
    for (OTF2_LocationRef location = 0; location < count; ++location)
      check(OTF2_Archive_CloseDefWriter(archive,
                                        checked(OTF2_Archive_GetDefWriter(archive, location))));
    check(OTF2_Archive_CloseDefFiles(archive));
    definitions.write(checked(OTF2_Archive_GetGlobalDefWriter(archive)), catalogue);
    check(OTF2_Archive_Close(std::exchange(archive, nullptr)));
  }

private:
  using Request = std::pair<const RecordedProcess *, std::uint64_t>;

  struct LaneState {
    OTF2_EvtWriter *writer = nullptr;
    Time time = 0;
  };

  /// OTF2 clears a whole chunk for each location, so it is only as large as the largest group
  /// needs.
  [[nodiscard]] std::uint64_t definitionChunkSize() const {
    constexpr std::uint64_t bytesPerMember = 10;
    return std::clamp<std::uint64_t>(
        bytesPerMember * std::max(catalogue.regions.size(), definitions.locations.size()),
        OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_MAX);
  }

  void write(auto function, Moment at, Details details, auto... fields) {
    if (at.lane >= lanes.size())
      lanes.resize(at.lane + 1);
    LaneState &lane = lanes[at.lane];
    if (lane.writer == nullptr)
      lane.writer = checked(OTF2_Archive_GetEvtWriter(archive, locate(catalogue.lanes[at.lane])));
    lane.time = std::max(lane.time, at.time);
    definitions.first = std::min(definitions.first, lane.time);
    definitions.last = std::max(definitions.last, lane.time);
    for (const Detail &detail : details)
      addAttribute(detail);
    check(
        function(lane.writer, details.empty() ? nullptr : attributes.get(), lane.time, fields...));
  }

  /// OTF2 wants these inside a collective. It is on the communicator itself, since a rank that gets
  /// none from a split has recorded nothing.
  void writeLifeEvent(auto function, OTF2_CollectiveOp operation, Moment at,
                      OTF2_CommRef communicator) {
    definitions.communicatorsWithEvents.insert(communicator);
    write(OTF2_EvtWriter_MpiCollectiveBegin, at, {});
    write(function, at, {}, communicator);
    write(OTF2_EvtWriter_MpiCollectiveEnd, at, {}, operation, communicator,
          OTF2_COLLECTIVE_ROOT_NONE, 0, 0);
  }

  [[nodiscard]] Request requestOf(Moment at, std::uint64_t number) const {
    return {catalogue.lanes[at.lane].process, number};
  }

  /// False if its start is not in the archive, because of a pause or a cut.
  bool closeRequest(Moment at, std::uint64_t number) {
    return openRequests.erase(requestOf(at, number)) != 0;
  }

  /// On an inter-communicator, only the other group names the root by its rank.
  OTF2_CollectiveRoot rootOf(Moment at, const Collective &collective) {
    if (!catalogue.recording.communicators[collective.communicator].remoteMembers.empty() &&
        !membersOf(collective.communicator).empty()) {
      if (!collective.root)
        return OTF2_COLLECTIVE_ROOT_THIS_GROUP;
      if (*collective.root == catalogue.lanes[at.lane].process->rank)
        return OTF2_COLLECTIVE_ROOT_SELF;
    }
    const std::optional<std::uint32_t> root =
        collective.root ? rankIn(collective.communicator, *collective.root) : std::nullopt;
    return root.value_or(OTF2_COLLECTIVE_ROOT_NONE);
  }

  OTF2_LocationRef locate(const Lane &lane) {
    const std::uint32_t rank = lane.process->rank;
    std::vector<Otf2Definitions::Location> &locations = definitions.locations;
    if (locations[rank].process == lane.process && locations[rank].name == lane.name)
      return rank;
    const OTF2_LocationType type =
        lane.kind == Lane::Counters ? OTF2_LOCATION_TYPE_METRIC : OTF2_LOCATION_TYPE_CPU_THREAD;
    locations.push_back({lane.process, rank, lane.name, type});
    return locations.size() - 1;
  }

  void addAttribute(const Detail &detail) {
    OTF2_Type type = OTF2_TYPE_UINT64;
    OTF2_AttributeValue value{};
    if (const auto *number = std::get_if<std::uint64_t>(&detail.value)) {
      value.uint64 = *number;
    } else if (const auto *pointer = std::get_if<Detail::Pointer>(&detail.value)) {
      value.uint64 = pointer->address;
    } else if (const auto *integer = std::get_if<std::int64_t>(&detail.value)) {
      type = OTF2_TYPE_INT64;
      value.int64 = *integer;
    } else if (const auto *real = std::get_if<double>(&detail.value)) {
      type = OTF2_TYPE_DOUBLE;
      value.float64 = *real;
    } else {
      type = OTF2_TYPE_STRING;
      value.stringRef = definitions.strings(textOf(detail));
    }
    const OTF2_AttributeRef attribute = definitions.attributes({detail.name, type});
    if (!OTF2_AttributeList_TestAttributeByID(attributes.get(), attribute))
      check(OTF2_AttributeList_AddAttribute(attributes.get(), attribute, type, value));
  }

  /// From world ranks to those in the communicator. Empty if the archive gives it the whole job.
  const std::map<std::uint64_t, std::uint32_t> &membersOf(std::uint32_t number) {
    const Communicator &communicator = catalogue.recording.communicators[number];
    const auto [entry, isNew] = ranksInCommunicators.try_emplace(number);
    if (isNew && hasKnownMembers(communicator, catalogue.recording.ranks))
      for (const auto *group : {&communicator.members, &communicator.remoteMembers})
        for (std::uint32_t rank = 0; rank < group->size(); ++rank)
          entry->second[(*group)[rank]] = rank;
    return entry->second;
  }

  /// OTF2 names a peer by its rank in the communicator.
  std::optional<std::uint32_t> rankIn(std::uint32_t number, std::uint32_t worldRank) {
    const auto &members = membersOf(number);
    if (members.empty())
      return worldRank < catalogue.recording.ranks ? std::optional(worldRank) : std::nullopt;
    const auto found = members.find(worldRank);
    return found != members.end() ? std::optional(found->second) : std::nullopt;
  }

  const Catalogue &catalogue;
  OTF2_Archive *archive;
  std::unique_ptr<OTF2_AttributeList, decltype(&OTF2_AttributeList_Delete)> attributes{
      OTF2_AttributeList_New(), OTF2_AttributeList_Delete};
  Otf2Definitions definitions;
  std::vector<LaneState> lanes;
  std::set<Request> openRequests;
  std::map<std::uint32_t, std::map<std::uint64_t, std::uint32_t>> ranksInCommunicators;
};

} // namespace

std::unique_ptr<Sink> makeOtf2Sink(const Catalogue &catalogue, const std::string &directory,
                                   const std::string &name) {
  return std::make_unique<Otf2Sink>(catalogue, directory, name);
}

} // namespace tickwood::trace
