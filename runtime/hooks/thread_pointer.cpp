#include "runtime/hooks/thread_pointer.h"

#include "runtime/os/system.h"
#include "runtime/tree/thread_state.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#ifdef __x86_64__
#include <asm/prctl.h>
#endif

namespace tickwood::runtime {
namespace {

std::ptrdiff_t threadOffsetOf(const void *variable) {
  return static_cast<const char *>(variable) - static_cast<char *>(__builtin_thread_pointer());
}

[[gnu::noinline]] void ignoreHooksUntilLoaded() {
  // The dynamic linker has not filled in thread-local variables yet. It will overwrite this.
  if (tickwood_thread.position.cursor == nullptr)
    new (&tickwood_thread) ThreadState{.isInRuntime = true};
}

} // namespace

// Thread-local variables lie below the thread pointer on x86-64 and above it on AArch64.
[[gnu::noinline]] void *makeThreadPointer() {
  // For the C library's other variables and its header.
  constexpr std::size_t margin = 64 << 10;
  const std::ptrdiff_t stateOffset = threadOffsetOf(&tickwood_thread);
  const std::size_t farthest = std::max(std::abs(stateOffset), std::abs(threadOffsetOf(&errno)));
  const std::size_t reach = ((farthest / margin) + 2) * margin;
  char *pointer = static_cast<char *>(mapPages(2 * reach)) + reach;
#ifdef __x86_64__
  *reinterpret_cast<void **>(pointer) = pointer;
#endif
  new (pointer + stateOffset) ThreadState{.isInRuntime = true};
  return pointer;
}

/// An ifunc resolver calls this first. It can run before the thread has its variables, and may go
/// on to call instrumented functions.
extern "C" [[gnu::visibility("default"), gnu::no_stack_protector]] void tickwood_resolving() {
#ifdef __x86_64__
  // A static program has no thread pointer yet. The C library will replace this one.
  if (void *pointer = nullptr;
      ::syscall(SYS_arch_prctl, ARCH_GET_FS, &pointer) == 0 && pointer == nullptr) {
    static constinit void *header[8]{header};
    ::syscall(SYS_arch_prctl, ARCH_SET_FS, header);
    ::syscall(SYS_arch_prctl, ARCH_SET_FS, makeThreadPointer());
  }
#endif
  ignoreHooksUntilLoaded();
}

} // namespace tickwood::runtime
