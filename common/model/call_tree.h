#pragma once

#include "common/model/metrics.h"

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace tickwood {

using PathIndex = std::uint32_t;
using FunctionIndex = std::uint32_t; ///< Into Profile::functions.

inline constexpr PathIndex rootPath = 0;
inline constexpr FunctionIndex noFunction = std::numeric_limits<FunctionIndex>::max();

struct CallPath {
  PathIndex parent = rootPath;
  FunctionIndex function = noFunction;
  Metrics metrics;

  bool operator==(const CallPath &) const = default;
};

/// Call paths in an array, parents first. The root stands for no function and holds no time.
/// Trees can be thousands of levels deep, so nothing walks them recursively.
class CallTree {
public:
  /// The path that calls `function` from `parent`; added if it is new.
  PathIndex child(PathIndex parent, FunctionIndex function);

  /// Likewise, but the root if there is none.
  PathIndex findChild(PathIndex parent, FunctionIndex function);

  /// Adds `measured` to that path and returns it. With `noFunction`, it is folded into `parent`
  /// instead, or dropped if that is the root.
  PathIndex add(PathIndex parent, FunctionIndex function, const Metrics &measured);

  /// Adds `other`, whose function `i` is function `functionMap[i]` here; an empty map keeps the
  /// indexes. A function that maps to `noFunction` is folded into its callers.
  /// Returns where each path of `other` went. Serves threads, ranks and files alike.
  std::vector<PathIndex> merge(const CallTree &other,
                               std::span<const FunctionIndex> functionMap = {});

  void reserve(std::size_t pathCount) { list.reserve(pathCount); }
  [[nodiscard]] PathIndex size() const { return static_cast<PathIndex>(list.size()); }
  [[nodiscard]] std::span<const CallPath> paths() const { return list; }
  const CallPath &operator[](PathIndex path) const { return list[path]; }
  Metrics &metrics(PathIndex path) { return list[path].metrics; }

  /// Seconds on each path with its callees; the root's entry is the whole tree's.
  [[nodiscard]] std::vector<double> totals() const;

  /// Whether each path is its function's first appearance on the way down from the root.
  /// Summing totals over these alone counts recursion once.
  [[nodiscard]] std::vector<bool> outermost() const;

  bool operator==(const CallTree &other) const { return list == other.list; }

private:
  PathIndex &slotFor(PathIndex parent, FunctionIndex function);

  std::vector<CallPath> list{CallPath{}};
  std::vector<PathIndex> slots; ///< Open addressing by parent and function; the root means free.
};

/// Where `remap` puts a path, in the terms of CallTree::add.
struct Destination {
  CallTree &tree;
  PathIndex parent;
  FunctionIndex function;
};

/// Adds each path of `source`, callers first, at `destinationOf(path, where its caller went)`.
/// Returns where each path went.
std::vector<PathIndex> remap(const CallTree &source, auto destinationOf) {
  std::vector<PathIndex> places(source.size(), rootPath);
  for (PathIndex path = 1; path < source.size(); ++path) {
    const Destination to = destinationOf(path, places[source[path].parent]);
    places[path] = to.tree.add(to.parent, to.function, source[path].metrics);
  }
  return places;
}

} // namespace tickwood
