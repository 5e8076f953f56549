#include "common/model/call_tree.h"

#include <algorithm>
#include <bit>

namespace tickwood {
namespace {

/// The caller takes over the work, but not the calls or their durations.
void foldIntoCaller(Metrics &caller, const Metrics &callee) {
  // Within a caller whose calls were all timed, samples have only moved time about.
  const bool isTimed = caller.calls > 0 ? caller.timed.count >= caller.calls : caller.variance == 0;
  caller += {.openFrames = callee.openFrames,
             .self = callee.self,
             .variance = isTimed ? 0 : callee.variance,
             .counters = callee.counters,
             .spots = callee.spots};
}

} // namespace

PathIndex &CallTree::slotFor(PathIndex parent, FunctionIndex function) {
  constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
  const std::uint64_t hash = ((std::uint64_t{parent} << 32 | function) * goldenRatio);
  for (std::size_t index = hash >> (64 - std::countr_zero(slots.size()));; ++index) {
    PathIndex &slot = slots[index & (slots.size() - 1)];
    if (slot == rootPath || (list[slot].parent == parent && list[slot].function == function))
      return slot;
  }
}

PathIndex CallTree::child(PathIndex parent, FunctionIndex function) {
  if (slots.size() < 2 * list.size()) {
    slots.assign(std::bit_ceil(2 * list.capacity()), rootPath);
    for (PathIndex path = 1; path < size(); ++path)
      slotFor(list[path].parent, list[path].function) = path;
  }
  PathIndex &slot = slotFor(parent, function);
  if (slot == rootPath) {
    slot = size();
    list.push_back({.parent = parent, .function = function});
  }
  return slot;
}

PathIndex CallTree::findChild(PathIndex parent, FunctionIndex function) {
  return slots.empty() ? rootPath : slotFor(parent, function);
}

PathIndex CallTree::add(PathIndex parent, FunctionIndex function, const Metrics &measured) {
  if (function == noFunction) {
    if (parent != rootPath)
      foldIntoCaller(metrics(parent), measured);
    return parent;
  }
  const PathIndex path = child(parent, function);
  metrics(path) += measured;
  return path;
}

std::vector<PathIndex> CallTree::merge(const CallTree &other,
                                       std::span<const FunctionIndex> functionMap) {
  reserve(other.size());
  return remap(other, [&](PathIndex path, PathIndex callerPlace) {
    const FunctionIndex function = other[path].function;
    return Destination{*this, callerPlace, functionMap.empty() ? function : functionMap[function]};
  });
}

std::vector<double> CallTree::totals() const {
  std::vector<double> seconds(size());
  for (PathIndex path = size() - 1; path != rootPath; --path) {
    seconds[path] += list[path].metrics.self;
    seconds[list[path].parent] += seconds[path];
  }
  return seconds;
}

std::vector<bool> CallTree::outermost() const {
  // Numbers the paths in depth-first order, where each subtree is one run of positions.
  std::vector<PathIndex> subtreeSize(size(), 1);
  FunctionIndex functionCount = 0;
  for (PathIndex path = size() - 1; path != rootPath; --path) {
    subtreeSize[list[path].parent] += subtreeSize[path];
    functionCount = std::max(functionCount, list[path].function + 1);
  }
  std::vector<PathIndex> depthFirst(size(), rootPath);
  std::vector<PathIndex> nextChildPosition(size(), 1);
  for (PathIndex path = 1; path < size(); ++path) {
    PathIndex &position = nextChildPosition[list[path].parent];
    depthFirst[position] = path;
    nextChildPosition[path] = position + 1;
    position += subtreeSize[path];
  }

  std::vector<bool> result(size());
  std::vector<PathIndex> coveredUntil(functionCount);
  for (PathIndex position = 1; position < size(); ++position) {
    const PathIndex path = depthFirst[position];
    if (PathIndex &end = coveredUntil[list[path].function]; position >= end) {
      result[path] = true;
      end = position + subtreeSize[path];
    }
  }
  return result;
}

} // namespace tickwood
