#pragma once

#include "runtime/state/observer.h"

#include <csignal>

// Each thread samples itself, from a timer on its own processor time. Such a timer fires only while
// the thread runs, so it interrupts no system call that sleeps.

namespace tickwood::runtime {

/// It is ignored by default, so it harms no program that this one starts, and debuggers pass it on.
inline constexpr int sampleSignal = SIGURG;

/// Call it once.
Observer &sampler();

/// For the handler of `sampleSignal`. Returns false if the signal is the program's own.
bool takeSample(const siginfo_t &info, const void *context);

/// The seconds that the kernel has spent on delivering samples, roughly.
double costOfSamples();

/// While the first thread waits in a call that no signal can cut short, wakes it for snapshots.
void setWakeUps(bool isOn);

} // namespace tickwood::runtime
