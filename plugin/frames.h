#pragma once

#include "plugin/hook_code.h"
#include "plugin/tail_calls.h"

namespace tickwood {

/// Hooks every way out of a body: returns, tail calls and exceptions.
void hookExits(llvm::Function &body, HookCode &code, llvm::ArrayRef<TailCall> tailCalls,
               bool hasTimedCopies);

/// Restores the thread's position where control can arrive past calls that had no chance to exit:
/// the second return of setjmp, and a catch, since C functions have no cleanups. `start` follows
/// the entry hook. Bodies without hooks need this too.
void hookLandings(llvm::Function &body, HookCode &code, llvm::Instruction &start);

} // namespace tickwood
