#pragma once

#include "common/abi/abi.h"
#include "common/model/call_tree.h"
#include "runtime/os/loaded_objects.h"
#include "runtime/os/relaxed.h"

#include <vector>

namespace tickwood::runtime {

/// Names a Routine within this process, from 1 up.
using Key = std::uint32_t;
/// Equals no descriptor's key, not even the 0 of a body that was never called.
inline constexpr Key noKey = ~Key{0};

// The first entries of the process's table of functions.

/// The row that holds the call paths past the cap.
inline constexpr FunctionIndex pastCapFunction = 0;
/// Stands for all that has no row. Its time goes to its callers.
inline constexpr FunctionIndex unnamedFunction = 1;
/// Its paths are dropped, with all below them.
inline constexpr FunctionIndex pausedFunction = 2;
/// The row for blocked time that could belong to any of several untimed callees.
inline constexpr FunctionIndex unplacedFunction = 3;

struct Routine;

/// An abi::Layout, with its functions looked up. It outlives the library that it came from.
struct BodyLayout {
  struct Copy {
    const Routine *routine;
    std::uint32_t caller;
  };

  std::vector<Copy> copies;
  std::vector<abi::Term> terms;
  std::vector<std::uint32_t> copyOfSite;
  std::uint32_t counterCount = 0;
  std::uint32_t singleCounterCount = 0;
};

/// What a step of a call path stands for. One function can have several: a body in each library
/// that compiled it, and one for all of its inlined copies. It never moves.
struct Routine {
  enum Kind : std::uint8_t {
    Root,
    Body, ///< Also a call that the runtime wraps.
    Copy,
    Scope, ///< A region, stage or pause of the API.
    Placeholder,
  };

  Key key = noKey;
  FunctionIndex function = unnamedFunction;
  Kind kind = Root;
  FunctionKind functionKind = FunctionKind::Placeholder;
  /// A mark, a stage or a function with arguments: the trace wants its every call.
  bool isLandmark = false;
  /// A call that blocks, which samples of the processor's time never see.
  bool isWait = false;
  /// Some thread has seen it call itself, directly or not.
  mutable Relaxed<bool> isInCycle;
  /// Some path of it has become counted-only.
  mutable Relaxed<bool> hasProvedShort;
  /// A copy's calls and time go to its caller meanwhile.
  Relaxed<bool> isOff;
  /// The machine code of a body; empty if it is not known.
  AddressRange code;
  BodyLayout layout;

  [[nodiscard]] bool hasRow() const {
    return function != unnamedFunction && (kind != Copy || !isOff);
  }

  /// What the trace calls its function.
  [[nodiscard, gnu::always_inline]] std::uint32_t traceKey() const { return function + 1; }
};

[[gnu::visibility("hidden")]] extern const Routine rootRoutine;
[[gnu::visibility("hidden")]] extern const Routine pastCapRoutine;

} // namespace tickwood::runtime
