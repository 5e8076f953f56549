#pragma once

#include "runtime/os/system.h"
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
/// inclusive times stay right.
class TimerTree {
public:
  TimerTree();

  LivePath &root() { return pathList.front(); }

  // Only the tree's own thread calls these, inside a RuntimeScope.

  /// The path for `key` below `caller`; added if it is new.
  LivePath &callee(LivePath &caller, Key key);
  /// Lets the inline code count the calls from `caller` to `callee`, without the runtime.
  void countInline(LivePath &caller, LivePath &callee);
  /// Needs `mutex`. See CellTable::retireStrip.
  void retireStrip(LivePath &path) { cellTable.retireStrip(path); }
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

private:
  /// Where calls share a path: below `anchor`, those from one function to another.
  using Edge = std::tuple<const LivePath *, Key, Key>;

  LivePath &place(LivePath &caller, Key key);
  LivePath &placePastCap(LivePath &caller, Key key);
  LivePath &shared(const Edge &edge, LivePath &parent);
  LivePath &add(LivePath &parent, Key key);
  void link(LivePath &caller, LivePath &callee);

  CellTable cellTable;
  std::pmr::monotonic_buffer_resource memory{std::pmr::new_delete_resource()};
  std::pmr::deque<LivePath> pathList{&memory};
  std::pmr::map<Edge, LivePath *> sharedPaths{&memory};
};

} // namespace tickwood::runtime
