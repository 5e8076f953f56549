#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace tickwood {

class Filter;

/// Tells the runtime before and after each call that may switch to another stack: those of
/// well-known libraries, and those that a `yields` rule names. The callees are left intact.
void announceFiberSwitches(llvm::Module &module, const Filter &filter);

} // namespace tickwood
