#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace tickwood {

/// In the module that has `main`, defines the malloc family as calls into the runtime. The
/// executable's definitions come first for every library too. They are weak, so a program's own
/// malloc wins.
void interposeHeap(llvm::Module &module);

} // namespace tickwood
