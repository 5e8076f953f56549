#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace tickwood {

/// Tells the runtime of the C library calls that end the process, set signal actions, start threads
/// or switch fibers. Doing so here, and not by interposing symbols, also works in static programs
/// and in libraries that an uninstrumented program loads.
void watchProcessCalls(llvm::Module &module);

/// An ifunc resolver runs while the program is still being loaded. Lets the runtime prepare for
/// the instrumented functions that it may call.
void announceResolvers(llvm::Module &module);

} // namespace tickwood
