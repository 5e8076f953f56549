#pragma once

#include "runtime/os/mutex.h"
#include "runtime/os/runtime_scope.h"
#include "runtime/tree/cell_table.h"

#include <deque>
#include <map>
#include <memory_resource>
#include <tuple>

namespace tickwood::runtime {

/// The call paths of one thread. Recursion adds a path for each new pair of caller and callee, and
/// otherwise goes back to that pair's path. However deep `even` and `odd` call each other:
///
///   main - even - odd - even' - odd'     where odd' calls even' again
///
/// A call therefore keeps its true caller, and the same set of functions above it, which is why
/// inclusive times stay right. Where many functions call each other, those sets are too many to
/// tell apart. Past a budget, a call within or out of a cycle then keeps only its caller and the
/// path from which the cycle was entered.
class TimerTree {
public:
  /// `maxPaths` is for all the trees of the process.
  explicit TimerTree(std::uint64_t maxPaths);

  LivePath &root() { return pathList.front(); }

  // Only the tree's own thread calls these.

  /// The path for `routine` below `caller`; added if it is new.
  LivePath &callee(LivePath &caller, const Routine &routine) {
    LivePath *known = caller.findCallee(routine.key);
    return known != nullptr ? *known : addCallee(caller, routine);
  }
  /// The path here that is like `other`, which may be any thread's. Null stands for the root.
  LivePath &pathLike(const LivePath *other);
  LivePath &pathOfCopy(const Block &block, std::uint32_t copy);
  /// Hands the block's counts to their paths, and has it count below `context` from now on.
  void rebase(Block &block, LivePath &context);
  void count(LivePath &path, Counter counter, std::uint64_t amount);

  // These need a RuntimeScope too.

  /// Lets the inline code count the calls from `caller` to `callee`, without the runtime.
  void countInline(LivePath &caller, LivePath &callee);
  /// See CellTable::retireStrip.
  void retireStrip(LivePath &path);
  /// Needs `mutex`.
  template <typename Object> Object &allocate() {
    return *std::pmr::polymorphic_allocator<>(&memory).new_object<Object>();
  }

  /// Another thread holds this while it reads the paths or their cells.
  Mutex mutex;
  /// Parents first.
  std::pmr::deque<LivePath> &paths() { return pathList; }
  [[nodiscard]] bool owns(const LivePath *path) const {
    return path != nullptr && path->index < pathList.size() && &pathList[path->index] == path;
  }
  /// Some calls within a cycle have lost the functions above their caller.
  [[nodiscard]] bool hasMergedCycles() const { return mergesCycles; }

private:
  /// Where calls share a path: below an anchor, those from one caller to one callee. The caller is
  /// a hash of a body and the copies inside it.
  using Edge = std::tuple<const LivePath *, std::uint64_t, Key>;

  LivePath &addCallee(LivePath &caller, const Routine &routine);
  LivePath &place(LivePath &caller, const Routine &routine);
  LivePath &placePastCap(LivePath &caller, const Routine &routine);
  LivePath &shared(const Edge &edge, LivePath &parent, const Routine &routine);
  LivePath &add(LivePath &parent, const Routine &routine);
  void link(LivePath &caller, LivePath &callee);

  std::uint64_t maxPaths;
  CellTable cellTable;
  std::pmr::monotonic_buffer_resource memory{std::pmr::new_delete_resource()};
  std::pmr::deque<LivePath> pathList{&memory};
  std::pmr::map<Edge, LivePath *> sharedPaths{&memory};
  /// The first path of each edge within or out of a cycle. The anchor is outside the cycle.
  std::pmr::map<Edge, LivePath *> firstInCycle{&memory};
  std::uint64_t pathsInCycles = 0;
  bool mergesCycles = false;
};

} // namespace tickwood::runtime
