#pragma once

// One thread samples, takes the periodic snapshots, and saves the profile for a dying process.
// Every function here may be called from a signal handler.

namespace tickwood::runtime {

/// Does nothing if it runs already.
void startBackgroundThread();
/// Likewise, and has it look for new work.
void wakeBackgroundThread();
/// An ordinary thread must end when the program has no thread left, or the process would not.
void setBackgroundThreadNeeded(bool isNeeded);
/// For the child of a fork, which starts its own only when it needs one.
void forgetBackgroundThread();

/// Needs a RuntimeScope.
void startSampling();

/// Waits, for a limited time, while the background thread calls `saveAbnormalEnding`. The caller
/// may have little stack left, or hold the very lock that a crash has interrupted.
void saveFromBackground(const char *ending);

} // namespace tickwood::runtime
