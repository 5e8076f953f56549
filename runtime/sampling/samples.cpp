#include "runtime/sampling/samples.h"

#include "runtime/sampling/adaptive_timing.h"
#include "runtime/state/activity.h"
#include "runtime/state/process.h"

#include <mutex>

namespace tickwood::runtime {
namespace {

/// Later samples in new places keep their path, but not their address.
constexpr std::size_t mostPlaces = 100'000;
constexpr std::uintptr_t longestSearch = 32 << 10;

struct Registers {
  std::uintptr_t instruction;
  std::uintptr_t stack;
  std::uintptr_t link = 0;
};

Registers registersOf(const mcontext_t &machine) {
#ifdef __x86_64__
  return {static_cast<std::uintptr_t>(machine.gregs[REG_RIP]),
          static_cast<std::uintptr_t>(machine.gregs[REG_RSP])};
#else
  return {machine.pc, machine.sp, machine.regs[30]};
#endif
}

/// The kernel reads the set before it finds the operation invalid.
bool isReadable(std::uintptr_t address) {
  return systemCall(SYS_rt_sigprocmask, -1, address, nullptr, sizeof(std::uint64_t)) != -EFAULT;
}

/// Unwinding could crash in a library with wrong tables. But the innermost return address into the
/// body is the first word on the stack that points into it, bar leftovers from deeper calls.
[[gnu::no_sanitize_address]] std::uintptr_t findCall(const Registers &registers,
                                                     const AddressRange &body) {
  constexpr std::uintptr_t pageSize = 4096;
  const auto isReturn = [&](std::uintptr_t address) {
    return address > body.start && address < body.end;
  };
  if (isReturn(registers.link))
    return registers.link - 1;
  const std::uintptr_t first = registers.stack / sizeof first * sizeof first;
  for (std::uintptr_t at = first; body.end != 0 && at < first + longestSearch; at += sizeof at) {
    if ((at == first || at % pageSize == 0) && !isReadable(at))
      break;
    if (const std::uintptr_t word = *reinterpret_cast<const volatile std::uintptr_t *>(at);
        isReturn(word))
      return word - 1;
  }
  return 0;
}

/// After a call, the cursor stays at the copy that made it. The address will name the true one.
LivePath *withoutStaleCopies(LivePath *path, LivePath *timed) {
  if (timed != nullptr && timed->is(Routine::Copy) && &timed->host() == &path->host())
    return timed;
  while (path->is(Routine::Copy))
    path = path->parent;
  return path;
}

} // namespace

std::uintptr_t instructionOf(const ucontext_t &context) {
  return registersOf(context.uc_mcontext).instruction;
}

void addSample(const ucontext_t &context, double seconds, Samples::Mode mode) {
  ThreadRecord *record = tickwood_thread.record();
  LivePath *path = pathAt(tickwood_thread.position.cursor);
  if (record == nullptr || !record->tree.owns(path) || path == record->borrowed)
    return;
  const TimedFrame *top = tickwood_thread.position.top;
  // In a hook, the frame is half open.
  LivePath *timed = top->path == nullptr && top->outer != nullptr ? top->outer->path : top->path;
  // Or the cursor has moved already, to a path all of whose time is measured.
  if (timed != nullptr && &path->host() != &timed->host() && !path->host().wasCountedOnly)
    path = timed;

  const Registers registers = registersOf(context.uc_mcontext);
  Samples::Place place{timed, path, registers.instruction, 0, process().binaries.era(), mode};
  LivePath &host = path->host();
  // The search passes over a blocking call, which is no body of the program's. An OpenMP wait
  // keeps its samples.
  const bool isBlockingCall =
      host.routine->isWait && host.routine->functionKind != FunctionKind::Wait;
  const AddressRange &body = (isBlockingCall ? host.parent->host() : host).routine->code;
  place.caller = body.contains(place.address) ? place.address : findCall(registers, body);
  if (place.caller != 0)
    place.path = withoutStaleCopies(path, timed);
  noteSampledWait(*record, host, seconds);
  noteTimeIn(*record, host, seconds);

  auto &places = record->part<Samples>().places;
  if ((places.size() >= mostPlaces || isShortOfMemory()) && !places.contains(place))
    place = {.timed = timed, .path = place.path};
  const std::lock_guard lock(record->tree.mutex);
  Samples::Weight &weight = places[place];
  weight.seconds += seconds;
  weight.squares += seconds * seconds;
}

} // namespace tickwood::runtime
