#include "runtime/timer_tree.h"

#include "runtime/function_registry.h"
#include "runtime/options.h"

#include <algorithm>
#include <mutex>
#include <span>

namespace tickwood::runtime {

constinit Node vacant;
constinit Node *noCallees[1] = {&vacant};

namespace {

constinit std::atomic<std::uint64_t> pathsInProcess = 0;

/// Returns whether there was room.
bool insert(std::span<Node *> slots, Node *node) {
  for (std::uint32_t step = 0; step < Node::longestProbe; ++step)
    if (Node *&slot = slots[(node->key + step) & (slots.size() - 1)]; slot == &vacant) {
      slot = node;
      return true;
    }
  return false;
}

bool isOnPath(const Node *node, Key key) {
  while (node != nullptr && node->key != key)
    node = node->parent;
  return node != nullptr;
}

} // namespace

TimerTree::TimerTree() { cellTable.giveRow(nodeList.emplace_back()); }

Node &TimerTree::callee(Node &caller, Key key) {
  if (Node *known = caller.findCallee(key))
    return *known;
  const std::lock_guard lock(mutex);
  Node &node = place(caller, key);
  link(caller, node);
  return node;
}

Node &TimerTree::place(Node &caller, Key key) {
  Node *anchor = &caller;
  while (anchor->isRecursive)
    anchor = anchor->parent;
  const Edge edge{anchor, caller.key, key};
  if ((anchor->key == pastCapKey || pathsInProcess >= options().maxPaths) &&
      !sharedNodes.contains(edge))
    return placePastCap(caller, key);
  return isOnPath(&caller, key) ? shared(edge, caller) : add(caller, key);
}

/// One row below the outermost function, with a flat list of functions, keeps counts and self
/// times exact and stays on the fast path.
Node &TimerTree::placePastCap(Node &caller, Key key) {
  Node *outermost = &caller;
  while (outermost->parent != nullptr && outermost->parent->parent != nullptr)
    outermost = outermost->parent;
  if (outermost->key == pastCapKey)
    outermost = outermost->parent;
  Node &row = shared({outermost, noKey, pastCapKey}, *outermost);
  row.isRecursive = false;
  return shared({&row, noKey, key}, row);
}

Node &TimerTree::shared(const Edge &edge, Node &parent) {
  Node *&node = sharedNodes[edge];
  if (node == nullptr) {
    node = &add(parent, std::get<2>(edge));
    node->isRecursive = true;
  }
  return *node;
}

Node &TimerTree::add(Node &parent, Key key) {
  ++pathsInProcess;
  Node &node = nodeList.emplace_back();
  node.key = key;
  node.parent = &parent;
  cellTable.giveRow(node);
  node.index = nodeList.size() - 1;
  return node;
}

// The old table stays, for a search that a signal handler has interrupted.
void TimerTree::link(Node &caller, Node &callee) {
  const std::span<Node *> old(caller.slots, caller.mask + 1);
  if (caller.slots != noCallees && insert(old, &callee))
    return;
  for (std::size_t count = 2 * old.size();; count *= 2) {
    const std::span<Node *> slots(std::pmr::polymorphic_allocator<Node *>(&memory).allocate(count),
                                  count);
    std::ranges::fill(slots, &vacant);
    const auto fits = [&](Node *node) { return node == &vacant || insert(slots, node); };
    if (std::ranges::all_of(old, fits) && fits(&callee)) {
      caller.slots = slots.data();
      caller.mask = count - 1;
      return;
    }
  }
}

void TimerTree::countInline(Node &caller, Node &callee) {
  const std::lock_guard lock(mutex);
  cellTable.open(caller, callee);
}

} // namespace tickwood::runtime
