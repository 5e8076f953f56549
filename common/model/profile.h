#pragma once

#include "common/abi/function.h"
#include "common/abi/options.h"
#include "common/model/call_tree.h"

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace tickwood {

/// What all processes of a run share. When runs are merged, the lowest rank's stands.
struct RunInfo {
  std::string command; ///< The program, as it was started, with its arguments.
  std::string host;
  std::int64_t startTime = 0; ///< Seconds since 1970, UTC.
  Timing timing = Timing::Adaptive;
  std::string clock;          ///< "tsc", "cntvct" or "monotonic".
  double clockResolution = 0; ///< Seconds per tick.
  double timedCallCost = 0;   ///< Seconds that timing one call took on this machine.
  std::uint32_t jobSize = 1;  ///< Ranks started; more than Totals::ranks if some left no profile.

  /// Filter rules that matched no function in the whole program, each as `file:line: rule`.
  std::vector<std::string> unmatchedRules;
  /// Where the timeline was recorded; empty if it was not.
  std::string trace;
  /// What the profile lacks and why, as sentences. When runs are merged, all of theirs stand.
  std::vector<std::string> notes;

  /// Unless it is there already, or many are.
  void addNote(const std::string &note);
  bool operator==(const RunInfo &) const = default;
};

struct ThreadDetail {
  std::uint32_t number = 0;      ///< In order of first call; 0 is usually the main thread.
  std::uint64_t threadCount = 1; ///< More than 1 where finished threads were merged.
  CallTree tree;

  bool operator==(const ThreadDetail &) const = default;
};

/// The objects of one type that one stage created and destroyed. Those still alive at the end are
/// the difference, summed over stages.
struct ObjectCounts {
  std::string type;
  std::string stage;
  std::uint64_t created = 0;
  std::uint64_t destroyed = 0;
  std::uint64_t createdBytes = 0;
  std::uint64_t peakLive = 0; ///< Of the type in the process, after a creation in this stage.

  bool operator==(const ObjectCounts &) const = default;
};

/// The point-to-point sends to one rank.
struct PeerTraffic {
  std::uint32_t rank = 0;
  std::uint64_t messages = 0;
  std::uint64_t bytes = 0;

  bool operator==(const PeerTraffic &) const = default;
};

/// One process. A forked child has the rank of its parent.
struct ProcessDetail {
  std::uint32_t rank = 0;
  std::uint32_t pid = 0;
  std::string host;
  std::uint64_t startTime = 0; ///< Nanoseconds since 1970, UTC.
  double wallTime = 0;
  /// Empty after a normal exit; otherwise why the profile was taken: "SIGTERM", "snapshot", ...
  std::string ending;
  std::vector<ThreadDetail> threads;
  double peakMemory = 0; ///< Resident bytes.
  std::vector<ObjectCounts> objects;
  std::vector<PeerTraffic> sends; ///< In order of rank.
  double overhead = 0;            ///< The estimated seconds that measuring added, over its threads.
  double jobTime = 0;         ///< Seconds from the end of MPI_Init to the start of MPI_Finalize.
  std::uint32_t teamSize = 1; ///< The most threads in an OpenMP region of its first thread.

  bool operator==(const ProcessDetail &) const = default;
};

/// A function's seconds on each rank, summed over that rank's threads.
struct FunctionSpread {
  RankSpread total;
  RankSpread self;

  bool operator==(const FunctionSpread &) const = default;
};

/// Holds the work outside any other stage.
inline constexpr std::string_view mainStageName = "Main";

/// How the seconds of a run or stage were used. A rank's time is that of its first thread.
struct Load {
  std::string stage;
  RankSpread elapsed;
  RankSpread outsideMpi;
  RankSpread caused;  ///< The waiting of other ranks.
  double threads = 0; ///< In the OpenMP teams of all ranks; 0 if no load was measured.
  /// What those had, outside MPI. The rest are the parts of it in which they did no work.
  double threadTime = 0;
  double serialIdle = 0;
  double teamIdle = 0;
  double scheduling = 0;

  bool operator==(const Load &) const = default;
};

/// The rank, or else the thread, whose work in a function kept others waiting longest.
struct Culprit {
  std::uint64_t function = 0; ///< Its id.
  bool isThread = false;
  std::uint32_t rank = 0;
  std::uint32_t thread = 0;
  double seconds = 0;

  bool operator==(const Culprit &) const = default;
};

/// Everything summed over ranks and threads. Its size follows the tree and not the rank count.
/// A rank that lacks a path or function counts as 0 in its spread.
struct Totals {
  std::uint32_t ranks = 0;
  std::uint32_t firstRank = 0;
  std::uint64_t threads = 0;
  RankSpread wallTime;
  RankSpread peakMemory;
  double overhead = 0;
  CallTree tree;
  std::vector<RankSpread> pathSpreads;         ///< Inclusive seconds, for each path of `tree`.
  std::vector<FunctionSpread> functionSpreads; ///< For each of Profile::functions.
  Load load;
  std::vector<Load> stageLoads; ///< In order of name.
  std::vector<Culprit> culprits;

  bool operator==(const Totals &) const = default;
};

/// Every function that was compiled in, called or not, each once.
class FunctionTable {
public:
  /// Adds `function`, or joins it with the entry that has its id.
  FunctionIndex add(Function function);
  /// Adds them all and returns the index of each.
  std::vector<FunctionIndex> add(const FunctionTable &other);

  /// `noFunction` if it has none with that id.
  [[nodiscard]] FunctionIndex find(std::uint64_t id) const {
    const auto found = indexById.find(id);
    return found != indexById.end() ? found->second : noFunction;
  }
  [[nodiscard]] FunctionIndex size() const { return static_cast<FunctionIndex>(list.size()); }
  const Function &operator[](FunctionIndex index) const { return list[index]; }
  [[nodiscard]] auto begin() const { return list.begin(); }
  [[nodiscard]] auto end() const { return list.end(); }

  bool operator==(const FunctionTable &other) const { return list == other.list; }

private:
  std::vector<Function> list;
  std::unordered_map<std::uint64_t, FunctionIndex> indexById;
};

struct Profile {
  RunInfo run;
  FunctionTable functions;
  Totals totals;
  /// In order of rank. Empty in the profile behind an MPI job's exit summary, because detail goes
  /// to the file without passing through rank 0.
  std::vector<ProcessDetail> processes;
  ById<Spot> spots;
  ById<Binary> binaries; ///< Of the spots that are not resolved yet.

  bool operator==(const Profile &) const = default;
};

} // namespace tickwood
