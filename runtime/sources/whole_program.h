#pragma once

// Under `tickwood run`, a program may have no hooks at all. Each of its threads then stays in one
// call, whose samples become rows by their symbols.

namespace tickwood::runtime {

/// For a thread that has just started, and as the runtime is loaded.
void enterWholeProgram();
bool samplesWholeProgram();

/// `isExecutable` makes that call needless.
void noteInstrumentedBinary(bool isExecutable);

/// Whether this process only has the runtime because one above it was started by `tickwood run`,
/// and has done nothing of interest. Launchers and the commands of a script are.
bool isBystander(bool isAboutToExec);

} // namespace tickwood::runtime
