#pragma once

#include "runtime/tree/live_path.h"

// A body keeps the address of its path's block in a register, and its inlined copies count there:
//
//   counter 1 | counter 0 | site 0 | site 1 | Block
//                         ^ the address
//
// A copy gets a LivePath only once it makes a call or is timed. Most stay a counter and a term
// until the profile is taken. The quick hooks use this file, so all of it that they use is inlined.

namespace tickwood::runtime {

/// See abi::Site.
struct Site {
  LivePath *noPath;
  Relaxed<std::int64_t> distance;
  Relaxed<bool> isCountedOnly;
  std::uint32_t sitesToBlock;
  /// Its timed frames, of which recursion can open several.
  std::uint32_t openFrames;

  [[gnu::always_inline]] Block &block() { return *reinterpret_cast<Block *>(this + sitesToBlock); }
  /// The site itself, which has no path, until it leads to one.
  [[gnu::always_inline]] inline Strip *target();
  [[gnu::always_inline]] void leadTo(LivePath &path) {
    aimAt(path.strip);
    path.site = this;
  }
  void leadNowhere() { aimAt(this); }

private:
  [[gnu::always_inline]] inline void aimAt(const void *strip);
};

static_assert(sizeof(Site) == sizeof(abi::Site) &&
              offsetof(Site, distance) == offsetof(abi::Site, distance) &&
              offsetof(Site, isCountedOnly) == offsetof(abi::Site, isCountedOnly));

struct Block {
  /// Where its copies hang: the body's path, unless a scope has begun or ended in the running call.
  LivePath *context;
  const BodyLayout *layout;
  Site *sites;
  std::uint32_t siteCount;
  /// A scope has changed in a callee whose return the runtime may not see.
  bool mayBeStale;

  [[gnu::always_inline]] std::uint32_t copyAt(const Site &site) const {
    return layout->copyOfSite[&site - sites];
  }
  Relaxed<std::uint64_t> &counter(std::uint32_t index) const {
    return *reinterpret_cast<Relaxed<std::uint64_t> *>(reinterpret_cast<char *>(sites) +
                                                       abi::counterOffset(index));
  }
};

Strip *Site::target() {
  return reinterpret_cast<Strip *>(reinterpret_cast<char *>(block().sites) + distance);
}

void Site::aimAt(const void *strip) {
  distance = static_cast<const char *>(strip) - reinterpret_cast<char *>(block().sites);
}

/// Finds where a copy belongs below a context. Scopes stay, and so do the copies above them for as
/// long as they are this copy's callers. With `start` and `finish` inlined into main, and a context
/// of main - start - [Solve]:
///
///   start  is at  main - start - [Solve]
///   finish is at  main - [Solve] - finish
///
/// `Tree` has a `Handle` for paths, `handleOf(LivePath &)` and `callee(Handle, const Routine &)`.
template <typename Tree> class CopyPlacer {
public:
  using Handle = Tree::Handle;

  [[gnu::always_inline]] CopyPlacer(Tree &tree, const BodyLayout &layout, std::uint32_t copy)
      : tree(tree), copies(layout.copies.data()), copy(copy) {
    for (; copy != 0; copy = copies[copy].caller)
      ++depth;
  }

  [[gnu::always_inline]] Handle below(LivePath &context) {
    Handle place = follow(context);
    for (; depth > 0; --depth)
      place = tree.callee(place, nextInChain());
    return place;
  }

private:
  /// The outermost of the copy's chain that is not placed yet.
  [[gnu::always_inline]] const Routine &nextInChain() const {
    std::uint32_t outer = copy;
    for (std::uint32_t step = 1; step < depth; ++step)
      outer = copies[outer].caller;
    return *copies[outer].routine;
  }

  Handle follow(LivePath &path) {
    if (&path.host() == &path)
      return tree.handleOf(path);
    const Handle caller = follow(*path.parent);
    if (path.is(Routine::Copy)) {
      isInChain = isInChain && depth > 0 && &nextInChain() == path.routine;
      if (!isInChain)
        return caller;
      --depth;
    }
    return tree.callee(caller, *path.routine);
  }

  Tree &tree;
  const BodyLayout::Copy *copies;
  std::uint32_t copy;
  std::uint32_t depth = 0; ///< Of the chain that is not placed yet.
  bool isInChain = true;
};

/// The Counter of anything but abi::Quantity::Calls.
constexpr Counter counterOf(abi::Quantity quantity) {
  if (quantity == abi::Quantity::Flops)
    return Counter::Flops;
  return quantity == abi::Quantity::LoadedBytes ? Counter::LoadedBytes : Counter::StoredBytes;
}

} // namespace tickwood::runtime
