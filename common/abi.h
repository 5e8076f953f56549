#pragma once

#include "common/function.h"

#include <cstdint>
#include <string_view>

// What instrumented code and the runtime agree on. A selected function becomes:
//
//   Node *caller = thread.cursor;
//   Node *node = caller->slots[(descriptor.key & caller->mask) / sizeof(Node *)];
//   Token token = caller;
//   if (node->hotKey == descriptor.key) thread.cursor = node, ++node->calls;
//   else token = tickwood_enter(&descriptor);
//   ...body...
//   if (token & timedBit) tickwood_exit(token);
//   else thread.cursor = token;

namespace tickwood::abi {

/// Raise it with any change to this file. The runtime refuses code of another version.
inline constexpr std::uint32_t version = 1;

/// One for each selected function, gathered by the linker in `descriptorSection`.
struct Descriptor {
  std::uint32_t key; ///< 0 until the first call; then a multiple of `keyStep`, set by the runtime.
  std::uint32_t line;
  std::uint64_t id;
  // C strings, as distances from this descriptor, so that loading relocates nothing.
  std::int32_t signature;
  std::int32_t symbol;
  std::int32_t file;
  // The name is a piece of the signature.
  std::uint32_t nameStart;
  std::uint32_t nameSize;
  FunctionKind kind;
  bool folded;
};

/// The start of a node of a thread's timer tree.
struct NodeHeader {
  void **slots;         ///< Callees by key. Every slot points to a node.
  std::uint32_t mask;   ///< Read it before `slots`: a signal handler may grow the table.
  std::uint32_t hotKey; ///< The function's key while its calls are only counted.
  std::uint64_t calls;
};

/// The start of the thread-local variable `threadSymbol`.
struct Position {
  void *cursor;
  void *innermostTimedFrame;
};

inline constexpr std::uint32_t keyStep = sizeof(void *);
inline constexpr std::uintptr_t timedBit = 1;

inline constexpr std::string_view descriptorSection = "tickwood_functions";
inline constexpr std::string_view threadSymbol = "tickwood_thread";

// These two follow LLVM's preserve_all convention.
inline constexpr std::string_view enterSymbol = "tickwood_enter"; // Token(Descriptor *)
inline constexpr std::string_view exitSymbol = "tickwood_exit";   // void *(Token)

/// void(cursor, innermostTimedFrame): closes the frames that a jump has left open.
inline constexpr std::string_view returnToSymbol = "tickwood_return_to";
/// void(version, Descriptor *begin, Descriptor *end), for each executable or library.
inline constexpr std::string_view loadSymbol = "tickwood_load";
inline constexpr std::string_view unloadSymbol = "tickwood_unload";

} // namespace tickwood::abi
