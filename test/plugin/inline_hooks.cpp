// The plugin's hooks and their copy in common/abi/inline_hooks.h do the same, on a hit and on a miss.
// This file stands in for the runtime.
// REQUIRES: x86_64
// RUN: %fresh && echo 'include hooked' > filter
// RUN: env TICKWOOD_FILTER=filter clang++ -std=c++20 -O2 -fpass-plugin=%plugin -I%S/../.. %s -o app && ./app

#include "common/abi/inline_hooks.h"

#include <array>
#include <cassert>

using namespace tickwood::abi;

extern "C" {
thread_local ThreadPosition tickwood_thread;
Descriptor *missed;
Token exited;
void tickwood_load() {}
void tickwood_unload() {}
void tickwood_filter_used() {}
[[gnu::naked]] void tickwood_enter() { asm("mov %r11, missed(%rip)\nmov $43, %r11\nret"); }
[[gnu::naked]] void tickwood_exit() { asm("mov %r11, exited(%rip)\nret"); }
}

void *inside;
Descriptor *descriptor;

[[gnu::noinline]] void hooked() { inside = *static_cast<void *volatile *>(&tickwood_thread.cursor); }

void mirrored() {
  const Token token = enterInline(tickwood_thread, *descriptor, [](Descriptor &own) { return missed = &own, Token{43}; });
  inside = tickwood_thread.cursor;
  exitInline(tickwood_thread, token, [](Token own) { exited = own; });
}

int main() {
  for (void (*volatile call)() : {hooked, mirrored}) {
    std::array<CallCell, 3> strip{};
    Strip callee{};
    tickwood_thread.cursor = &strip;
    missed = nullptr;
    exited = 0;
    call();
    assert(missed != nullptr && exited == 43 && inside == &strip);

    descriptor = missed;
    descriptor->cellOffset = 2 * sizeof(CallCell);
    strip[2] = {.strip = &strip, .calls = 7, .calleesStrip = &callee};
    missed = nullptr;
    exited = 0;
    call();
    assert(missed == nullptr && exited == 0 && inside == &callee);
    assert(strip[2].calls == 8 && tickwood_thread.cursor == &strip);
  }
}
