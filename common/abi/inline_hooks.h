#pragma once

#include "common/abi/abi.h"

// The code that the plugin puts at the entry and exit of a body, for Tickwood's own libraries to
// put around the calls that they wrap. test/plugin/inline_hooks.cpp checks that the two agree.

namespace tickwood::abi {

/// What a call keeps from entry to exit: the caller's strip, or else something with `timedBit`.
using Token = std::uintptr_t;

[[gnu::always_inline]] inline Token enterInline(volatile ThreadPosition &thread,
                                                Descriptor &descriptor, auto enterInRuntime) {
  void *caller = thread.cursor;
  volatile auto &cell = *reinterpret_cast<CallCell *>(
      static_cast<char *>(caller) + __atomic_load_n(&descriptor.cellOffset, __ATOMIC_RELAXED));
  if (cell.strip != caller) [[unlikely]]
    return enterInRuntime(descriptor);
  // The cursor moves first, so that a signal handler cannot reach the count being changed.
  thread.cursor = cell.calleesStrip;
  cell.calls = cell.calls + 1;
  return reinterpret_cast<Token>(caller);
}

[[gnu::always_inline]] inline void exitInline(volatile ThreadPosition &thread, Token token,
                                              auto exitInRuntime) {
  if ((token & timedBit) != 0) [[unlikely]]
    exitInRuntime(token);
  else
    thread.cursor = reinterpret_cast<void *>(token);
}

} // namespace tickwood::abi
