#pragma once

#include "runtime/cell_table.h"
#include "runtime/system.h"

#include <deque>
#include <map>
#include <memory_resource>
#include <tuple>

namespace tickwood::runtime {

/// The call paths of one thread. Recursion adds a node for each new pair of caller and callee, and
/// otherwise goes back to that pair's node. However deep `even` and `odd` call each other:
///
///   main - even - odd - even' - odd'     where odd' calls even' again
///
/// A call therefore keeps its true caller, and the same set of functions above it, which is why
/// inclusive times stay right.
class TimerTree {
public:
  TimerTree();

  Node &root() { return nodeList.front(); }

  // Only the tree's own thread calls these, inside a RuntimeScope.

  /// The node for `key` below `caller`; added if it is new.
  Node &callee(Node &caller, Key key);
  /// Lets the inline code count the calls from `caller` to `callee`, without the runtime.
  void countInline(Node &caller, Node &callee);
  /// Needs `mutex`. See CellTable::retireRow.
  void retireRow(Node &node) { cellTable.retireRow(node); }
  template <typename Object> Object &allocate() {
    return *std::pmr::polymorphic_allocator<>(&memory).new_object<Object>();
  }

  /// Another thread holds this while it reads the nodes or their cells.
  Mutex mutex;
  /// Parents first.
  std::pmr::deque<Node> &nodes() { return nodeList; }
  [[nodiscard]] bool owns(const Node *node) const {
    return node != nullptr && node->index < nodeList.size() && &nodeList[node->index] == node;
  }

private:
  /// Where calls share a node: below `anchor`, those from one function to another.
  using Edge = std::tuple<const Node *, Key, Key>;

  Node &place(Node &caller, Key key);
  Node &placePastCap(Node &caller, Key key);
  Node &shared(const Edge &edge, Node &parent);
  Node &add(Node &parent, Key key);
  void link(Node &caller, Node &callee);

  CellTable cellTable;
  std::pmr::monotonic_buffer_resource memory{std::pmr::new_delete_resource()};
  std::pmr::deque<Node> nodeList{&memory};
  std::pmr::map<Edge, Node *> sharedNodes{&memory};
};

} // namespace tickwood::runtime
