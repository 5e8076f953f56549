// An ifunc resolver can run before the thread has its variables, and may go on to call instrumented
// functions. Their hooks are ignored until the C library has set the variables up.

#include "runtime/os/runtime_scope.h"
#include "runtime/tree/thread_state.h"

#include <algorithm>
#include <cstdlib>
#include <new>

#ifdef __x86_64__
#include <asm/prctl.h>
#endif

namespace tickwood::runtime {
namespace {

#ifdef __x86_64__
/// Thread-local variables lie below the thread pointer. The C library will replace this one.
[[gnu::noinline]] void lendThreadPointer() {
  const auto depthOf = [](const void *variable) {
    return static_cast<char *>(__builtin_thread_pointer()) - static_cast<const char *>(variable);
  };
  constexpr std::size_t margin = 4096;
  const std::size_t depth =
      ((std::max({depthOf(&tickwood_thread), depthOf(&guest), depthOf(&errno)}) / margin) + 1) *
      margin;
  char *pointer = static_cast<char *>(mapPages(depth + margin)) + depth;
  *reinterpret_cast<void **>(pointer) = pointer;
  systemCall(SYS_arch_prctl, ARCH_SET_FS, pointer);
}
#endif

[[gnu::noinline]] void ignoreHooksUntilLoaded() {
  // The dynamic linker has not filled in thread-local variables yet. It will overwrite these.
  if (tickwood_thread.position.cursor != nullptr)
    return;
  new (&tickwood_thread) ThreadState;
  guest.isInRuntime = true;
}

} // namespace

extern "C" [[gnu::visibility("default"), gnu::no_stack_protector]] void tickwood_resolving() {
#ifdef __x86_64__
  // A static program has no thread pointer yet.
  if (void *pointer = nullptr;
      systemCall(SYS_arch_prctl, ARCH_GET_FS, &pointer) == 0 && pointer == nullptr) {
    static constinit void *header[8]{header};
    systemCall(SYS_arch_prctl, ARCH_SET_FS, header);
    lendThreadPointer();
  }
#endif
  ignoreHooksUntilLoaded();
}

} // namespace tickwood::runtime
