#include "runtime/os/mutex.h"

#include "runtime/os/pages.h"
#include "runtime/os/system.h"

#include <linux/futex.h>
#include <sys/mman.h>

namespace tickwood::runtime {
namespace {

constinit volatile bool *isClaimed = nullptr;

} // namespace

void Mutex::lock() {
  if (std::uint32_t seen = Free; !state.compare_exchange_strong(seen, Taken))
    while (state.exchange(Contended) != Free && !isUnannouncedChild())
      systemCall(SYS_futex, &state, FUTEX_WAIT_PRIVATE, Contended, nullptr);
}

void Mutex::unlock() {
  if (state.exchange(Free) == Contended)
    systemCall(SYS_futex, &state, FUTEX_WAKE_PRIVATE, 1);
}

void claimMemory() {
  void *page = const_cast<bool *>(isClaimed);
  if (page == nullptr && (page = mapPages(1)) == nullptr)
    return;
  systemCall(SYS_madvise, page, 1, MADV_WIPEONFORK);
  *static_cast<volatile bool *>(page) = true;
  isClaimed = static_cast<bool *>(page);
}

bool isUnannouncedChild() { return isClaimed != nullptr && !*isClaimed; }

} // namespace tickwood::runtime
