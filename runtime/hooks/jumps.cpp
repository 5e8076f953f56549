#include "runtime/hooks/jumps.h"

#include "runtime/hooks/frames.h"
#include "runtime/hooks/manual_scopes.h"
#include "runtime/state/process.h"
#include "runtime/trace/events.h"

#include <csetjmp>

#include <ucontext.h>

extern "C" {
// Each calls tickwood_note_jump_target and goes on to the C library's; see setjmp.S.
void tickwood_setjmp();
void tickwood__setjmp();
void tickwood___sigsetjmp();

// By other names, since a fortified build would turn all of these into the last.
[[noreturn]] void plainLongjmp(void *buffer, int value) asm("longjmp");
[[noreturn]] void checkedLongjmp(void *buffer, int value) asm("__longjmp_chk");

// Boost.Context's switches, by their earlier and their later names.
#pragma GCC visibility push(default)
[[gnu::weak]] void boostJump() asm("jump_fcontext");
[[gnu::weak]] void boostJumpOnTop() asm("ontop_fcontext");
[[gnu::weak]] void laterBoostJump() asm("_ZN5boost7context6detail13jump_fcontextEPvS2_");
[[gnu::weak]] void
laterBoostJumpOnTop() asm("_ZN5boost7context6detail14ontop_fcontextEPvS2_PFNS1_10transfer_tES3_E");
#pragma GCC visibility pop
}

namespace tickwood::runtime {
namespace {

/// The positions of the latest setjmp calls, by the address of their buffers.
struct JumpTargets : RecordPart {
  static constexpr Slot slot = Slot::JumpTargets;

  struct Target {
    const void *buffer;
    Strip *cursor;
    TimedFrame *top;
  };

  Target &operator[](const void *buffer) {
    return targets[reinterpret_cast<std::uintptr_t>(buffer) / sizeof buffer % targets.size()];
  }

  std::array<Target, 127> targets{};
};

/// The latest from before the thread had a record.
[[gnu::tls_model("initial-exec")]] constinit thread_local const void *earlyJumpBuffer = nullptr;

void leaveFiber(Process &state, const void *context) {
  if (ThreadRecord *abandoned = state.records.park(context))
    retire(*abandoned);
}

/// Returns whether the thread now runs on `target`.
bool switchFiber(ThreadRecord &target) {
  if (target.parkedSince != 0 && RecordPool::unpark(target))
    return true;
  withProcess([&](Process &state) {
    if (target.parkedSince == 0)
      return;
    if (const LivePath *path = pathAt(tickwood_thread.position.cursor);
        path != nullptr && path->parent != nullptr)
      leaveFiber(state, nullptr);
    else if (tickwood_thread.record() != nullptr)
      retire(RecordPool::vacate());
    RecordPool::unpark(target);
  });
  return tickwood_thread.record() == &target;
}

/// A catch may be inside a timed copy, which then stays open.
TimedFrame *withOwnCopies(TimedFrame *top, Strip *cursor) {
  LivePath *path = pathAt(cursor);
  while (path != nullptr && top->depth < tickwood_thread.position.top->depth &&
         top->inner->site != nullptr && &top->inner->site->block() == path->host().block)
    top = top->inner;
  return top;
}

[[gnu::noinline]] void returnTo(Strip *cursor, TimedFrame *top) {
  ThreadPosition &position = tickwood_thread.position;
  if (ThreadRecord *current = tickwood_thread.record(); top->record == nullptr) {
    // The position was saved before the thread's first call.
    if (current == nullptr)
      return;
    cursor = current->tree.root().strip;
    top = &current->base;
  } else if (top->record != current && !switchFiber(*top->record)) {
    return;
  }
  top = withOwnCopies(top, cursor);
  const bool sawOverlay = closeFramesInside(position, *top);
  position.cursor = cursor;
  tracing::recoverFromJump(*top->record, position, /*leftHook=*/false);
  if (LivePath *path = pathAt(cursor); path != nullptr && (sawOverlay || top->isOverlay))
    settleInScopes(*top->record, *path);
}

[[gnu::noinline]] void prepareJump(const void *buffer) {
  const ThreadRecord *record = tickwood_thread.record();
  if (record == nullptr || guest.isInRuntime)
    return;
  auto *targets = record->partIfAny<JumpTargets>();
  if (targets != nullptr && (*targets)[buffer].buffer == buffer)
    returnTo((*targets)[buffer].cursor, (*targets)[buffer].top);
  else if (buffer == earlyJumpBuffer)
    returnTo(nowhere.strip, &noFrame);
}

template <auto jump> [[noreturn]] void jumpTo(void *buffer, int value) {
  prepareJump(buffer);
  jump(buffer, value);
  __builtin_unreachable();
}

[[gnu::noinline]] void prepareSwitch(const void *context) {
  const ThreadRecord *record = tickwood_thread.record();
  if (record != nullptr && record->parkedIn == context)
    RecordPool::parkAgain();
  else if (record != nullptr)
    withProcess([&](Process &state) { leaveFiber(state, context); });
}

} // namespace

extern "C" {

void tickwood_note_jump_target(const void *buffer) {
  if (ThreadRecord *record = tickwood_thread.record(); record == nullptr)
    earlyJumpBuffer = buffer;
  else if (!guest.isInRuntime)
    record->part<JumpTargets>()[buffer] = {buffer, tickwood_thread.position.cursor,
                                           tickwood_thread.position.top};
}

[[gnu::visibility("default")]] void tickwood_return_to(Strip *cursor, TimedFrame *top) {
  returnTo(cursor, top);
}

[[gnu::visibility("default"), gnu::noinline]] void tickwood_leave_fiber(ThreadPosition &saved,
                                                                        const void *fiber) {
  saved = tickwood_thread.position;
  // Keeping to one address saves time.
  if (const ThreadRecord *record = tickwood_thread.record())
    prepareSwitch(record->parkedIn != nullptr ? record->parkedIn.get() : fiber);
}

[[gnu::visibility("default"), gnu::noinline]] void
tickwood_resume_fiber(const ThreadPosition &saved) {
  const ThreadRecord *record = saved.top->record;
  if (record == nullptr)
    return;
  // Fibers that take turns on one stack have one address, so each is taken to end the other.
  if (saved.top != &record->base && saved.top->path == nullptr)
    Process::hasMissedFiberSwitch = true;
  returnTo(saved.cursor, saved.top);
}

// It may return on another thread, so it keeps no address of a thread's variable.
[[gnu::visibility("default")]] int tickwood_swapcontext(ucontext_t *from, const ucontext_t *to) {
  Strip *cursor = tickwood_thread.position.cursor;
  TimedFrame *top = tickwood_thread.position.top;
  prepareSwitch(from);
  const int result = swapcontext(from, to);
  returnTo(cursor, top);
  return result;
}

} // extern "C"

namespace {

struct BoostTransfer {
  void *from;
  void *data;
};

/// For Boost's own libraries. In instrumented code the plugin does this, and sees exceptions too.
template <auto jump> BoostTransfer switchAsBoost(void *to, void *data, void *onTop) {
  ThreadPosition saved;
  tickwood_leave_fiber(saved, &saved);
  const BoostTransfer transfer =
      reinterpret_cast<BoostTransfer (*)(void *, void *, void *)>(jump)(to, data, onTop);
  tickwood_resume_fiber(saved);
  return transfer;
}

} // namespace

void addJumpRedirections(Redirections &redirections) {
  redirections.insert(redirections.end(),
                      {{setjmp, tickwood_setjmp},
                       {_setjmp, tickwood__setjmp},
                       {__sigsetjmp, tickwood___sigsetjmp},
                       {plainLongjmp, jumpTo<plainLongjmp>},
                       {checkedLongjmp, jumpTo<checkedLongjmp>},
                       {swapcontext, tickwood_swapcontext},
                       {boostJump, switchAsBoost<boostJump>},
                       {boostJumpOnTop, switchAsBoost<boostJumpOnTop>},
                       {laterBoostJump, switchAsBoost<laterBoostJump>},
                       {laterBoostJumpOnTop, switchAsBoost<laterBoostJumpOnTop>}});
}

} // namespace tickwood::runtime
