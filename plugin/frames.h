#pragma once

#include "plugin/call_facts.h"
#include "plugin/tail_calls.h"

#include <llvm/ADT/DepthFirstIterator.h>

namespace llvm {
class BasicBlock;
class GlobalVariable;
class Instruction;
} // namespace llvm

namespace tickwood {

/// Marks the entry of a function and every way out: returns, tail calls and exceptions.
void markFrame(llvm::Function &function, llvm::GlobalVariable &descriptor,
               const CallFacts &facts = {}, const TailCalls &tailCalls = {});

/// Marks where control can arrive past frames that had no chance to close: the second return of
/// setjmp, and a catch, since C functions have no cleanups. Unselected functions need this too.
void markLandings(llvm::Function &function);

/// Restores the position of before a call whenever the call returns.
void markReturn(llvm::CallBase &call);

llvm::Instruction &startOfBody(llvm::Function &function);

/// The blocks that do not end in a throw or an abort.
llvm::df_iterator_default_set<const llvm::BasicBlock *>
returningBlocks(const llvm::Function &function);

} // namespace tickwood
