// hook_entry.S calls these. This file is compiled without vector registers, so that the program's
// need no saving, and all that it uses from headers must be inlined.

#include "runtime/hooks/quick_hooks.h"

#include "runtime/hooks/full_hooks.h"
#include "runtime/state/process.h"

#ifdef __x86_64__
#define KEEPS_REGISTERS [[gnu::no_caller_saved_registers]]
#else
#define KEEPS_REGISTERS
#endif

namespace tickwood::runtime {
namespace {

/// The stack that tail calls may take before those in a cycle exit first.
constexpr std::uintptr_t stackForTailCalls = 32 << 10;

constexpr auto anyClock = []() __attribute__((always_inline)) { return clock::now(); };

[[gnu::always_inline]] inline std::uintptr_t stackPointer() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

/// For CopyPlacer; null where a path would have to be added.
struct KnownPaths {
  using Handle = LivePath *;

  static Handle handleOf(LivePath &path) { return &path; }
  static Handle callee(Handle caller, const Routine &routine) {
    return caller != nullptr ? caller->findCallee(routine.key) : nullptr;
  }
};

/// Each region or stage makes the sites around it forget their paths.
LivePath *knownPathOf(Site &site) {
  if (static_cast<void *>(site.target()) != &site)
    return site.target()->path;
  const Block &block = site.block();
  KnownPaths paths;
  LivePath *path = block.mayBeStale
                       ? nullptr
                       : CopyPlacer(paths, *block.layout, block.copyAt(site)).below(*block.context);
  if (path != nullptr)
    site.leadTo(*path);
  return path;
}

void followSite(ThreadPosition &position) {
  Strip *cursor = position.cursor;
  if (cursor->path == nullptr && !nowhere.holds(cursor) &&
      RetiredStrip::formerPathOf(*cursor) == nullptr)
    if (const LivePath *path = knownPathOf(*reinterpret_cast<Site *>(cursor)))
      position.cursor = path->strip;
}

bool hasBufferIfTraced() { return tickwood_thread.events != nullptr || !tickwood_traces_calls; }

bool mayRecord() { return !guest.isInRuntime && Process::droppedCalls == 0; }

} // namespace

extern "C" {

KEEPS_REGISTERS Token tickwood_quick_enter(const abi::Descriptor &descriptor) {
  return quickEnter(descriptor, nullptr, counterIfUsed);
}

KEEPS_REGISTERS Token tickwood_quick_exit(Token token) {
  return quickExit(token, nullptr, counterIfUsed);
}

// Apart from the above, so that those need not save the registers that these use.

KEEPS_REGISTERS Token tickwood_traced_enter(const abi::Descriptor &descriptor) {
  tracing::Buffer *events = tickwood_thread.events;
  return events != nullptr ? quickEnter(descriptor, events, counterIfUsed) : 0;
}

KEEPS_REGISTERS Token tickwood_traced_exit(Token token) {
  tracing::Buffer *events = tickwood_thread.events;
  return events != nullptr ? quickExit(token, events, counterIfUsed) : 0;
}

Token tickwood_warm_enter(abi::Descriptor &descriptor, std::uintptr_t code) {
  ThreadPosition &position = tickwood_thread.position;
  if (guest.isInRuntime)
    return position.ignore();
  const std::uintptr_t stack = stackPointer();
  if (stack > position.stackLimit && stack - position.stackLimit > 2 * stackForTailCalls)
    position.stackLimit = ThreadPosition::unanchored;
  followSite(position);
  Token token = hasBufferIfTraced() ? quickEnter(descriptor, tickwood_thread.events, anyClock) : 0;
  if (token != 0 || (mayRecord() && inRuntime([&] { token = fullEnter(descriptor, code, stack); })))
    return token;
  Process::droppedCalls.addBesideOthers(1);
  return position.ignore();
}

Token tickwood_warm_exit(Token token) {
  ThreadPosition &position = tickwood_thread.position;
  const auto exitFully = [=] { fullExit(token); };
  if ((token & abi::timedBit) == 0 && position.top->site == nullptr)
    position.cursor = reinterpret_cast<Strip *>(token);
  else if (position.top->isOverlay) // As in the API call that made it, no signal need be blocked.
    tickwood_try_on_stack(workOf(exitFully), nullptr);
  else if (!hasBufferIfTraced() || quickExit(token, tickwood_thread.events, anyClock) == 0)
    inRuntime(exitFully);
  return token;
}

void tickwood_warm_enter_copy(Site &site) {
  if (nowhere.holds(&site) || !mayRecord())
    return;
  ThreadPosition &position = tickwood_thread.position;
  LivePath *path = knownPathOf(site);
  if (path != nullptr && path->isCountedOnly) {
    site.isCountedOnly = site.openFrames == 0;
    return;
  }
  const Ticks now = clock::now();
  if (path == nullptr || path->untilReview <= 1 || position.top->inner == nullptr ||
      !hasBufferIfTraced() || !canTimeQuickly(now, tickwood_thread.events)) {
    const std::uintptr_t stack = stackPointer();
    inRuntime([&] { fullEnterCopy(site, stack); });
    return;
  }
  --path->untilReview;
  position.openCopy(site, *path, now, tickwood_thread.events);
}

void tickwood_warm_leave_copy(Site &site) {
  if (nowhere.holds(&site) || site.openFrames == 0)
    return;
  ThreadPosition &position = tickwood_thread.position;
  if (const Ticks now = clock::now();
      position.top->site == &site && canTimeQuickly(now, tickwood_thread.events))
    position.closeCopy(now, tickwood_thread.events);
  else
    inRuntime([&] { fullLeaveCopy(site); });
}

std::uintptr_t tickwood_warm_exit_if_in_cycle(Token token) {
  ThreadPosition &position = tickwood_thread.position;
  LivePath *path = pathAt(position.cursor);
  if (path != nullptr &&
      (position.stackLimit == ThreadPosition::unanchored || !path->host().isRecursive)) {
    position.stackLimit = stackPointer() - stackForTailCalls;
    return 0;
  }
  tickwood_warm_exit(token);
  return abi::symbol::tookExit;
}

} // extern "C"
} // namespace tickwood::runtime
