#pragma once

namespace llvm {
class Function;
}

namespace tickwood {

/// Passes the function's scalar arguments to the timeline. Call it before the frame is marked.
void traceArguments(llvm::Function &function);

} // namespace tickwood
