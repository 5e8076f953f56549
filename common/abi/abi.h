#pragma once

#include "common/abi/function.h"

#include <cstdint>
#include <string_view>

// What instrumented code and the runtime agree on. A selected function becomes:
//
//   Token token = thread.cursor;
//   CallCell *cell = thread.cursor + descriptor.cellOffset;
//   if (cell->strip == thread.cursor) thread.cursor = cell->calleesStrip, ++cell->calls;
//   else token = tickwood_enter(&descriptor);
//   ...body...
//   if (token & timedBit) tickwood_exit(token);
//   else thread.cursor = token;

namespace tickwood::abi {

/// Raise it with any change to this file. The runtime refuses code of another version.
inline constexpr std::uint32_t version = 1;

/// One for each selected function, gathered by the linker in `descriptorSection`.
struct Descriptor {
  // The runtime sets these two at the first call. An offset of 0 matches no cell.
  std::uint32_t cellOffset;
  std::uint32_t key;
  std::uint64_t id; ///< If 0, the runtime derives one from the name.
  std::uint32_t line;
  // C strings, as distances from this descriptor, so that loading relocates nothing.
  std::int32_t signature;
  std::int32_t symbol;
  std::int32_t file;
  // The name is a piece of the signature.
  std::uint32_t nameStart;
  std::uint32_t nameSize;
  FunctionKind kind;
  bool folded;
  std::uint8_t flags; ///< Of DescriptorFlag.
  /// What the filter declared: the stage, a line feed and the class. 0 if it declared neither.
  std::int32_t labels;
};

enum DescriptorFlag : std::uint8_t { Hidden = 1, IsMark = 2, KeepsArguments = 4 };

/// A function that creates or destroys objects of a type that the filter counts.
struct ObjectSite {
  void *type; ///< For the runtime.
  const char *typeName;
  std::uint64_t size;
};

/// A function that keeps its arguments in the timeline.
struct ArgumentSite {
  std::uint64_t label; ///< For the runtime.
  /// A line for each: a trace::ArgumentType and the name.
  const char *names;
  std::uint64_t count;
};

/// Counts the calls from one call path to one function. The cursor names a path by the start of its
/// strip of cells. Strips overlap, so a cell says which strip it belongs to.
struct CallCell {
  void *strip;
  std::uint64_t calls;
  void *calleesStrip;
};

/// The start of a call path's record. A strip starts with a pointer to it, which can be null.
struct PathHeader {
  std::uint64_t flops;
  bool isRecursive;
};

/// The start of the thread-local variable `threadSymbol`.
struct ThreadPosition {
  void *cursor;
  void *innermostTimedFrame;
};

inline constexpr std::uintptr_t timedBit = 1;

/// Longer filters are generated ones, whose unmatched rules nobody wants listed.
inline constexpr std::size_t mostRulesTracked = 2000;

inline constexpr std::string_view descriptorSection = "tickwood_functions";
inline constexpr std::string_view threadSymbol = "tickwood_thread";

// On x86-64 these two take and return %r11, keep all other registers and need no aligned stack.
// On AArch64 they follow LLVM's preserve_all convention.
inline constexpr std::string_view enterSymbol = "tickwood_enter"; // Token(Descriptor *)
inline constexpr std::string_view exitSymbol = "tickwood_exit";   // void *(Token)

/// void(cursor, innermostTimedFrame): closes the frames that a jump has left open.
inline constexpr std::string_view returnToSymbol = "tickwood_return_to";
/// void(version, Descriptor *begin, Descriptor *end), for each executable or library.
inline constexpr std::string_view loadSymbol = "tickwood_load";
inline constexpr std::string_view unloadSymbol = "tickwood_unload";
/// void(hash, rules, matched), for each file compiled with a filter. See
/// runtime/state/filter_usage.h.
inline constexpr std::string_view filterUsageSymbol = "tickwood_filter_used";

} // namespace tickwood::abi
