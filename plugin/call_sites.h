#pragma once

#include "plugin/selection.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

// A call can have a row of its own, whatever it calls. It is made to look as if it had been inlined
// from a function of that name, so it is counted like any inlined copy and the code stays as it is.

namespace tickwood {

/// `caller [what at file:line]`, with the place of `call`.
Function functionAt(const llvm::CallBase &call, const Function &caller, llvm::StringRef what);

/// The calls must have debug locations by now; one without is left alone.
void probeCalls(llvm::ArrayRef<SelectedCall> calls);

/// For a function that carries on, in any thread, a call that was counted where it was made.
void takeBackCount(llvm::Function &part);

} // namespace tickwood
