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

std::uint32_t slotCount(const Node &node) { return node.mask + 1; }

void insert(std::span<Node *> slots, Node *node) {
  std::uint32_t slot = node->key & (slots.size() - 1);
  while (slots[slot] != &vacant)
    slot = (slot + 1) & (slots.size() - 1);
  slots[slot] = node;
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
  if (const auto known = sharedNodes.find(edge); known != sharedNodes.end())
    return *known->second;
  if (anchor->key == pastCapKey || pathsInProcess >= options().maxPaths)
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

void TimerTree::link(Node &caller, Node &callee) {
  const std::uint32_t count = slotCount(caller);
  if (caller.calleeCount == 0)
    resizeSlots(caller, 2);
  else if (caller.calleeCount >= count - (count / 8))
    resizeSlots(caller, 2 * count);
  insert({caller.slots, slotCount(caller)}, &callee);
  ++caller.calleeCount;
}

void TimerTree::countInline(Node &caller, Node &callee) {
  const std::lock_guard lock(mutex);
  cellTable.open(caller, callee);
}

// The old table stays, for a search that a signal handler has interrupted.
void TimerTree::resizeSlots(Node &caller, std::uint32_t count) {
  const std::span<Node *> slots(std::pmr::polymorphic_allocator<Node *>(&memory).allocate(count),
                                count);
  std::ranges::fill(slots, &vacant);
  for (Node *node : std::span(caller.slots, slotCount(caller)))
    if (node != &vacant)
      insert(slots, node);
  caller.slots = slots.data();
  caller.mask = count - 1;
}

} // namespace tickwood::runtime
