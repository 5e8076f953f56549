#include "tools/trace/recording.h"

#include "common/text/error.h"
#include "common/text/text.h"

#include <fmt/format.h>

#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <set>

namespace tickwood::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t mostRanks = 1 << 24;

std::ifstream openFile(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  if (!file)
    throw Error(fmt::format("cannot read {}: {}", path, std::strerror(errno)));
  return file;
}

class RecordingReader {
public:
  void readFile(const std::string &path) {
    std::ifstream file = openFile(path);
    const std::uint64_t size = fs::file_size(path);
    std::uint64_t offset = 0;
    for (BlockHeader header{};
         file.seekg(offset).read(reinterpret_cast<char *>(&header), sizeof header);) {
      const bool isFirst = offset == 0;
      offset += sizeof header;
      if (const auto start = std::bit_cast<ProcessHeader>(header);
          start.magic == ProcessHeader().magic) {
        startProcess(path, start.version);
        continue;
      }
      if (isFirst)
        throw Error(fmt::format("{} is neither a Tickwood profile nor a trace", path));
      if (header.size > largestBlock)
        throwCorrupt(path, "a block is too large");
      if (header.size > size - offset)
        break;
      addBlock({offset, header});
      offset += header.size;
    }
  }

  Recording finish(const std::string &path) && {
    std::erase_if(recording.processes, [](const auto &process) { return process.lastTicks == 0; });
    if (recording.processes.empty())
      throw Error(fmt::format("{} holds no timeline: it is empty, or cut short", path));
    std::ranges::sort(recording.processes, {}, [](const RecordedProcess &process) {
      return std::tuple(process.rank, process.isForked, process.startTime);
    });
    for (const RecordedProcess &process : recording.processes)
      recording.userMeanings.insert(process.userMeanings.begin(), process.userMeanings.end());
    return std::move(recording);
  }

private:
  void startProcess(const std::string &path, std::uint64_t version) {
    if (version == 0 || version > formatVersion)
      throw Error(fmt::format("{} has version {} of the trace format, and this Tickwood reads up "
                              "to version {}; use the Tickwood that recorded it",
                              path, version, formatVersion));
    recording.processes.push_back({.path = path});
  }

  void addBlock(const BlockPlace &block) {
    RecordedProcess &process = recording.processes.back();
    // Until a last block says otherwise.
    if (!process.hasStopped)
      process.ending = "the process was killed or still runs, or its file is cut short";
    if (block.header.stream != definitionStream) {
      const auto stream = process.streams.find(block.header.stream);
      if (stream == process.streams.end())
        throwCorrupt(process.path, "a block belongs to no thread");
      stream->second.blocks.push_back(block);
      recording.eventBytes += block.header.size;
      return;
    }
    readBlock(process.path, block, contents);
    try {
      for (const Definition &definition : decodeDefinitions(contents))
        define(process, definition);
    } catch (const Error &error) {
      throwCorrupt(process.path, error.what());
    }
  }

  void define(RecordedProcess &process, const Definition &definition) {
    switch (definition.kind) {
    case Definition::Process:
      process.pid = definition.number(0);
      process.startTime = definition.number(1);
      setRank(process, definition.number(2), definition.number(3));
      process.isForked = definition.number(4) != 0;
      process.host = printable(definition.text(0));
      process.command = printable(definition.text(1));
      break;
    case Definition::Clock:
      addClock(process, definition.number(0), definition.number(1));
      break;
    case Definition::Sync:
      process.jobClock.add(definition.number(0), definition.number(1));
      setRank(process, definition.number(2), definition.number(3));
      break;
    case Definition::Stream:
      process.streams[definition.number(0)].thread = definition.number(1);
      break;
    case Definition::Function:
      addFunction(process, TracedFunction::of(definition));
      break;
    case Definition::Label:
      std::ranges::transform(definition.texts,
                             std::back_inserter(process.labels[definition.number(0)] = {}),
                             printable);
      break;
    case Definition::Communicator:
      addCommunicator(process, definition);
      break;
    case Definition::UserState:
      describe(process, definition, UserMeaning::Ends, definition.number(1));
      // Numbers that were never allocated are both 0.
      describe(process, definition,
               definition.number(0) == definition.number(1) ? UserMeaning::Solo
                                                            : UserMeaning::Begins,
               definition.number(0));
      break;
    case Definition::UserEvent:
      describe(process, definition, UserMeaning::Solo, definition.number(0));
      break;
    case Definition::Stop:
      process.hasStopped = true;
      process.lastTicks = definition.number(0);
      process.ending = printable(definition.text(0));
      break;
    case Definition::End:
      process.lostCalls = definition.number(0);
      if (!process.hasStopped)
        process.ending = printable(definition.text(0));
      break;
    }
  }

  void setRank(RecordedProcess &process, std::uint64_t rank, std::uint64_t ranks) {
    if (rank >= ranks || ranks > mostRanks)
      throw Error("a rank is out of range");
    process.rank = rank;
    recording.ranks = std::max<std::uint32_t>(recording.ranks, ranks);
  }

  static void addClock(RecordedProcess &process, std::uint64_t ticks, std::uint64_t nanoseconds) {
    process.localClock.add(ticks, nanoseconds);
    if (process.firstTicks == 0)
      process.firstTicks = ticks;
    if (!process.hasStopped)
      process.lastTicks = ticks;
  }

  void addFunction(RecordedProcess &process, TracedFunction traced) {
    if (traced.key - 1 > process.functions.size())
      throw Error("a function is defined out of order");
    process.functions.resize(std::max<std::size_t>(process.functions.size(), traced.key));
    process.functions[traced.key - 1] = {recording.functions.add(std::move(traced.function)),
                                         traced.isMark};
  }

  void addCommunicator(RecordedProcess &process, const Definition &definition) {
    const auto [entry, isNew] =
        communicatorsById.try_emplace(definition.number(1), recording.communicators.size());
    if (isNew)
      recording.communicators.push_back({fmt::format("communicator {}", communicatorsById.size())});
    process.communicators[definition.number(0)] = entry->second;
    const std::uint64_t firstSize = definition.number(2);
    const auto members = std::span(definition.numbers).subspan(3);
    if (members.empty() || firstSize > members.size())
      return;
    Communicator &communicator = recording.communicators[entry->second];
    communicator.members.assign(members.begin(), members.begin() + firstSize);
    communicator.remoteMembers.assign(members.begin() + firstSize, members.end());
  }

  static void describe(RecordedProcess &process, const Definition &definition,
                       UserMeaning::Role role, std::uint64_t number) {
    process.userMeanings[number] = {role, definition.number(0), printable(definition.text(0)),
                                    printable(definition.text(1)), printable(definition.text(2))};
  }

  Recording recording;
  std::map<std::uint64_t, std::uint32_t> communicatorsById;
  std::string contents;
};

} // namespace

void throwCorrupt(const std::string &path, std::string_view cause) {
  throw Error(fmt::format("{} is corrupt: {}", path, cause));
}

void readBlock(const std::string &path, const BlockPlace &block, std::string &contents) {
  contents.resize(block.header.size);
  if (!openFile(path).seekg(block.offset).read(contents.data(), block.header.size) ||
      headerOf(block.header.stream, contents).checksum != block.header.checksum)
    throwCorrupt(path, fmt::format("the block at byte {} fails its checksum", block.offset));
}

Recording readRecording(const std::string &path) {
  std::set<std::string> files;
  if (!fs::is_directory(path))
    files.insert(path);
  else
    for (const fs::directory_entry &entry : fs::directory_iterator(path))
      if (entry.path().extension() == processExtension)
        files.insert(entry.path());
  RecordingReader reader;
  for (const std::string &file : files)
    reader.readFile(file);
  return std::move(reader).finish(path);
}

} // namespace tickwood::trace
