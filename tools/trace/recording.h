#pragma once

#include "common/format/trace_codec.h"
#include "common/model/profile.h"
#include "tools/trace/clock_map.h"

#include <map>

// What the files of a trace define, and where their events lie. The events stay on disk.

namespace tickwood::trace {

struct BlockPlace {
  std::uint64_t offset; ///< Of the contents.
  BlockHeader header;
};

struct RecordedStream {
  std::uint64_t thread = 0; ///< Its number plus one; 0 for the counters.
  std::vector<BlockPlace> blocks;
};

struct RecordedFunction {
  FunctionIndex index;
  bool isMark;
};

/// What an MPE client has said about one of its event numbers.
struct UserMeaning {
  enum Role : std::uint8_t { Solo, Begins, Ends };

  Role role;
  std::uint64_t state; ///< The number that begins it.
  std::string name;
  std::string colour;
  std::string format;
};

using UserMeanings = std::map<std::uint64_t, UserMeaning>;

struct RecordedProcess {
  std::string path;
  std::uint64_t pid = 0;
  std::uint64_t startTime = 0; ///< Nanoseconds since 1970.
  std::uint32_t rank = 0;
  bool isForked = false;
  std::string host;
  std::string command;

  ClockMap localClock;
  ClockMap jobClock{1};
  std::uint64_t firstTicks = 0;
  std::uint64_t lastTicks = 0;

  /// Why recording ended, unless it was by a normal exit.
  std::string ending;
  bool hasStopped = false; ///< The process ran on without recording.
  std::uint64_t lostCalls = 0;

  std::map<std::uint32_t, RecordedStream> streams;
  std::vector<RecordedFunction> functions; ///< By key, from 1.
  std::map<std::uint64_t, std::vector<std::string>> labels;
  /// From this process's numbers to positions in Recording::communicators.
  std::map<std::uint64_t, std::uint32_t> communicators;
  UserMeanings userMeanings;

  /// In nanoseconds on rank 0's clock.
  [[nodiscard]] std::uint64_t timeOf(std::uint64_t ticks) const {
    return jobClock(localClock(ticks));
  }
};

struct Communicator {
  std::string name;
  /// Ranks of MPI_COMM_WORLD. Empty for the world itself, or if its first rank left no trace.
  std::vector<std::uint64_t> members;
  std::vector<std::uint64_t> remoteMembers; ///< Of an inter-communicator.
};

struct Recording {
  std::vector<RecordedProcess> processes; ///< In order of rank; never empty.
  std::uint32_t ranks = 1;
  FunctionTable functions;
  std::vector<Communicator> communicators{{"MPI_COMM_WORLD"}, {"MPE's messages"}};
  /// For the numbers that a process has not described itself.
  UserMeanings userMeanings;
  std::uint64_t eventBytes = 0;
};

/// Reads a trace's directory, or one file of one or more processes. Throws Error.
Recording readRecording(const std::string &path);

/// Fills `contents`. Throws Error if the block is damaged.
void readBlock(const std::string &path, const BlockPlace &block, std::string &contents);

[[noreturn]] void throwCorrupt(const std::string &path, std::string_view cause);

} // namespace tickwood::trace
