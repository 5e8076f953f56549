#pragma once

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace tickwood {

/// Tells the runtime of the C library calls that end the process, set signal actions, start threads
/// or switch fibers. The runtime finds them itself too, but not in a static program.
void watchProcessCalls(llvm::Module &module);

/// An untied OpenMP task is called again for each part. Lets the runtime count only the first.
void announceTaskPart(llvm::Function &task);

/// An ifunc resolver runs while the program is still being loaded. Lets the runtime prepare for
/// the instrumented functions that it may call.
void announceResolvers(llvm::Module &module);

} // namespace tickwood
