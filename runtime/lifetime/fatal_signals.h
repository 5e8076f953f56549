#pragma once

// Saves the profile when a signal is about to kill the process. Tickwood's handler stands in for
// the default action, and instrumented code that asks for a signal's action is told the default.

namespace tickwood::runtime {

/// Takes over the signals whose action is the default.
void watchFatalSignals();

/// MPI libraries catch faults, print a trace and die. Puts the saving before that.
void precedeFaultHandlers();

/// Gives the calling thread a stack for handling its own stack's overflow, unless it has one.
/// These two need Process::mutex.
void lendSignalStack();
void takeBackSignalStack();

} // namespace tickwood::runtime
