#pragma once

namespace tickwood::runtime {

/// Runs `work`, on a thread that the C library does not know about. Once glibc
/// has started a thread, malloc, stdio and shared_ptr lock or use atomics for good, and the process
/// would outlive a pthread_exit from main. pthread_create is also unsafe inside malloc or a
/// handler.
///
/// `work` runs with all signals blocked, and may use only system.h, the clocks, string functions
/// and the runtime's heap. It may not throw, nor call anything that consults the locale.
bool startHiddenThread(void (*work)());

/// Under a sanitizer the thread is an ordinary one after all.
bool isHiddenThreadOrdinary();

} // namespace tickwood::runtime
