#pragma once

#include "common/abi/function.h"

#include <cstdint>
#include <span>
#include <string_view>

// What instrumented code and the runtime agree on. Hooks go into the functions that the optimiser
// has left, which are called bodies here. inline_hooks.h shows the code at a body's entry and exit.
//
// A function that was inlined into a body is a copy. Copies have no hooks. They count their calls
// in the body's Block, of which each call path has its own:
//
//   as a copy starts:             block->counters[n] += 1;
//   before a call from a copy:    thread.cursor = block + site.distance;
//   around a copy worth timing:   if (!site.isCountedOnly) tickwood_enter_copy(&site);

namespace tickwood::abi {

/// Raise it with any change to this file. The runtime refuses code of another version.
inline constexpr std::uint32_t version = 4;

/// The distance from the start of the structure that holds it, so that loading relocates nothing.
/// 0 stands for null.
template <typename Target> struct Relative {
  std::int32_t distance;

  const Target *from(const void *holder) const {
    return distance == 0
               ? nullptr
               : reinterpret_cast<const Target *>(static_cast<const char *>(holder) + distance);
  }
};

enum RecordFlag : std::uint8_t {
  Hidden = 1,
  IsMark = 2,
  KeepsArguments = 4,
  Waits = 8,
  Folded = 16
};

/// One for each selected function, gathered by the linker in `recordSection`.
struct FunctionRecord {
  std::uint64_t id; ///< If 0, the runtime derives one from the name.
  std::uint32_t line;
  Relative<char> signature;
  Relative<char> symbol;
  Relative<char> file;
  // The name is a piece of the signature.
  std::uint32_t nameStart;
  std::uint32_t nameSize;
  /// What the filter declared: the stage, a line feed and the class. Null if it declared neither.
  Relative<char> labels;
  FunctionKind kind;
  std::uint8_t flags; ///< Of RecordFlag.
  std::uint16_t fingerprint;
};

/// Copies are numbered from 1, callers first. Number 0 is the body itself.
struct Copy {
  Relative<FunctionRecord> function;
  std::uint32_t caller;
};

/// What the code adds up.
enum class Quantity : std::uint32_t { Calls, Flops, LoadedBytes, StoredBytes };

/// `weight` times a counter goes to a copy.
struct Term {
  /// Stands for the calls of the body, which need no counter of their own.
  static constexpr std::uint32_t bodyCalls = ~std::uint32_t{0};

  std::uint32_t counter;
  std::uint32_t copy;
  Quantity quantity;
  std::int32_t weight;
};

/// What a body's Block means. The copies follow it, then the terms, then the copy of each site.
struct Layout {
  std::uint32_t copyCount;
  std::uint32_t termCount;
  std::uint32_t siteCount;
  std::uint32_t counterCount;
  /// The first so many counters grow by one at a time, and so tell what counting has cost.
  std::uint32_t singleCounterCount;

  std::span<const Copy> copies() const {
    return {reinterpret_cast<const Copy *>(this + 1), copyCount};
  }
  std::span<const Term> terms() const {
    return {reinterpret_cast<const Term *>(copies().data() + copyCount), termCount};
  }
  std::span<const std::uint32_t> sites() const {
    return {reinterpret_cast<const std::uint32_t *>(terms().data() + termCount), siteCount};
  }
};

/// Of counters, and of sites, in one body.
inline constexpr std::uint32_t mostSlots = 1 << 17;

/// One for each body.
struct Descriptor {
  // The runtime sets these two at the first call. An offset of 0 matches no cell.
  std::uint32_t cellOffset;
  std::uint32_t key;
  Relative<FunctionRecord> function; ///< Null if only its copies are selected.
  Relative<Layout> layout;           ///< Null if it has no copies and counts nothing else.
};

/// The cursor names a call path by the start of its strip of cells.
struct Strip {
  void *path;
  std::int64_t blockDistance;
};

/// Counts the calls from one call path to one body. Strips overlap, so a cell says which strip it
/// belongs to.
struct CallCell {
  void *strip;
  std::uint64_t calls;
  void *calleesStrip;
  /// That strip leads there too, but one load later.
  void *calleesBlock;
};

/// Stands for a copy that makes calls or is timed. It starts like a Strip without a path, and leads
/// to itself until the runtime has found the copy's.
struct Site {
  void *noPath;
  std::int64_t distance; ///< From the block.
  bool isCountedOnly;
  std::uint64_t forRuntime;
};

/// A body's counters lie below the address of its block, and its sites start there.
constexpr std::int64_t counterOffset(std::uint32_t counter) {
  return -(counter + std::int64_t{1}) * std::int64_t{sizeof(std::uint64_t)};
}
constexpr std::int64_t siteOffset(std::uint32_t site) { return site * std::int64_t{sizeof(Site)}; }

/// The start of the thread-local variable `symbol::thread`.
struct ThreadPosition {
  void *cursor;
  void *innermostTimedFrame;
  /// Below this, a tail call may belong to a cycle that must run in constant stack.
  std::uintptr_t stackLimit;
};

/// Set in the token of a call whose exit the runtime must see.
inline constexpr std::uintptr_t timedBit = 1;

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

/// Longer filters are generated ones, whose unmatched rules nobody wants listed.
inline constexpr std::size_t mostRulesTracked = 2000;

inline constexpr std::string_view recordSection = "tickwood_functions";

/// All that the plugin refers to in the runtime.
namespace symbol {

inline constexpr std::string_view thread = "tickwood_thread";

// On x86-64 these take and return %r11, keep all other registers and need no aligned stack.
// On AArch64 they follow LLVM's preserve_all convention.
inline constexpr std::string_view enter = "tickwood_enter";          // Token(Descriptor *)
inline constexpr std::string_view exit = "tickwood_exit";            // (Token)
inline constexpr std::string_view enterCopy = "tickwood_enter_copy"; // (Site *)
inline constexpr std::string_view leaveCopy = "tickwood_leave_copy"; // (Site *)
/// Exits if the tail call that follows must stay one, and then returns `tookExit`.
inline constexpr std::string_view exitIfInCycle = "tickwood_exit_if_in_cycle"; // (Token)
inline constexpr std::uintptr_t tookExit = 1;

/// void(cursor, innermostTimedFrame): closes the frames that a jump has left open.
inline constexpr std::string_view returnTo = "tickwood_return_to";
/// void(ThreadPosition *saved, void *fiber), before a call that may switch stacks. `fiber` is an
/// address that only this fiber has, and that a later one may take over.
inline constexpr std::string_view leaveFiber = "tickwood_leave_fiber";
/// void(ThreadPosition *saved), after that call.
inline constexpr std::string_view resumeFiber = "tickwood_resume_fiber";
/// void(version, FunctionRecord *begin, FunctionRecord *end), for each executable or library.
inline constexpr std::string_view load = "tickwood_load";
inline constexpr std::string_view unload = "tickwood_unload";
/// void(hash, rules, matched), for each file compiled with a filter.
inline constexpr std::string_view filterUsed = "tickwood_filter_used";
/// void(), first thing in an ifunc resolver.
inline constexpr std::string_view resolving = "tickwood_resolving";
/// void(const char *how), before a call that ends the process.
inline constexpr std::string_view processEnding = "tickwood_process_ending";
/// void(unique_ptr<thread::_State> *), before std::thread starts one.
inline constexpr std::string_view stdThreadStarting = "tickwood_std_thread_starting";
/// void(int part), as an untied OpenMP task starts or continues.
inline constexpr std::string_view taskPart = "tickwood_task_part";
/// void(const char *name), just before a worksharing loop starts.
inline constexpr std::string_view openMpLoop = "tickwood_openmp_loop";
/// void(dlopen), before each call that may start CUDA.
inline constexpr std::string_view usesCuda = "tickwood_uses_cuda";
/// NVTX's InitializeInjectionNvtx2.
inline constexpr std::string_view attachToNvtx = "tickwood_attach_to_nvtx";
inline constexpr std::string_view object = "tickwood_object";       // void(ObjectSite *, change)
inline constexpr std::string_view arguments = "tickwood_arguments"; // void(ArgumentSite *, values)

/// Followed by the name of a function of the C library, whose place it takes.
inline constexpr std::string_view replacementPrefix = "tickwood_";
inline constexpr std::string_view heapPrefix = "tickwood_heap_";
/// Only the shared runtime has it.
inline constexpr std::string_view heapNeedsDynamicLinking = "tickwood_heap_needs_dynamic_linking";
/// dlsym(RTLD_NEXT, name), which the plugin defines in the executable.
inline constexpr std::string_view nextSymbol = "tickwood_next_symbol";

} // namespace symbol
} // namespace tickwood::abi
