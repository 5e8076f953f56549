#pragma once

#include "tools/trace/recording.h"

#include <optional>
#include <span>
#include <variant>

// A timeline as viewers want it: lanes, in each of which time runs forward and slices nest.

namespace tickwood::trace {

/// Nanoseconds since the first process started.
using Time = std::uint64_t;
using LaneIndex = std::uint32_t;
using RegionIndex = std::uint32_t;

/// The class of global functions that no rule has classed.
inline constexpr const char *plainFunctions = "Functions";

/// What a slice or a point stands for.
struct Region {
  std::string name;
  std::string eventClass;
  FunctionKind kind = FunctionKind::Region;
  std::string signature;
  std::string file;
  std::uint32_t line = 0;
  std::string colour; ///< As an MPE client named it.
};

struct Lane {
  enum Kind : std::uint8_t { Calls, States, Counters };

  const RecordedProcess *process;
  Kind kind;
  std::uint32_t thread;
  std::string name;
  bool isDevice = false;
};

struct Meter {
  std::string name;
  std::string unit;
  bool isCumulative = false;
};

/// It grows as the timeline is replayed.
struct Catalogue {
  const Recording &recording;
  std::vector<Region> regions;
  std::vector<Lane> lanes;
  std::vector<Meter> meters;

  [[nodiscard]] std::string nameOf(const RecordedProcess &process) const;
  [[nodiscard]] std::size_t indexOf(const RecordedProcess &process) const {
    return &process - recording.processes.data();
  }
};

struct Detail {
  struct Pointer {
    std::uint64_t address;
  };

  std::string name;
  std::variant<std::int64_t, std::uint64_t, double, Pointer, std::string> value;
};

using Details = std::span<const Detail>;

struct Message {
  bool isSend;
  std::uint32_t communicator;
  std::uint32_t peer; ///< In MPI_COMM_WORLD.
  std::uint32_t tag;
  std::uint64_t bytes;
  std::uint64_t request = 0; ///< Of a send or receive that does not block.
  std::uint64_t arrow = 0;   ///< The same at both ends; 0 for a receive without its send.
};

struct Collective {
  RegionIndex call;
  Time start;
  std::uint32_t communicator;
  std::optional<std::uint32_t> root;
  std::uint64_t bytes;
  std::uint64_t receivedBytes;
};

/// The MPI events that only OTF2 has a place for.
enum class Step : std::uint8_t { Post, Cancel, SendDone, NewCommunicator, FreeCommunicator };

/// Where an event happens.
struct Moment {
  LaneIndex lane;
  Time time;
};

class Sink {
public:
  virtual ~Sink() = default;

  virtual void enter(Moment at, RegionIndex region, Details details) = 0;
  virtual void leave(Moment at, RegionIndex region, Details details) = 0;
  virtual void point(Moment at, RegionIndex region, Details details) = 0;
  virtual void message(Moment at, const Message &message) = 0;
  virtual void collective(Moment at, const Collective &collective) = 0;
  virtual void sample(Moment at, std::uint32_t meter, std::int64_t value) = 0;
  /// `subject` is a request or a communicator.
  virtual void step(Moment /*at*/, Step /*step*/, std::uint64_t /*subject*/) {}
  /// Called once, when every slice has ended.
  virtual void finish() = 0;
};

std::string textOf(const Detail &detail);

/// For formats that have no fields of their own for these.
std::vector<Detail> detailsOf(const Message &message, const Catalogue &catalogue);
std::vector<Detail> detailsOf(const Collective &collective, const Catalogue &catalogue);

} // namespace tickwood::trace
