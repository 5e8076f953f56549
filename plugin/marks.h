#pragma once

#include <llvm/IR/InstrTypes.h>

// Marks stand for hooks while the optimiser runs. They are calls that touch no memory the program
// can see and cost the inliner nothing, so they follow a function's body wherever it is copied.

namespace tickwood {

enum class Mark : std::uint8_t {
  Enter,       ///< token (descriptor)
  Exit,        ///< void (descriptor, token)
  Unwind,      ///< void (descriptor, token): an exit by exception
  Save,        ///< position ()
  ReturnTo,    ///< void (position)
  IsRecursive, ///< i1 (descriptor): whether the function was on the stack already
  Flops,       ///< void (count): adds to the current call path
  Fence,       ///< i1 (): false, but the optimiser does not know, so it keeps the blocks apart
};

llvm::CallInst *insertMark(Mark mark, llvm::Instruction &before,
                           llvm::ArrayRef<llvm::Value *> arguments = {});

/// Inserts a plain call to a function of the runtime that returns nothing.
void callRuntime(llvm::Instruction &before, llvm::StringRef symbol,
                 llvm::ArrayRef<llvm::Value *> arguments = {});

std::optional<Mark> markOf(const llvm::Value &value);

/// The marks in a function, in no particular order.
llvm::SmallVector<llvm::CallInst *> marksIn(llvm::Function &function);

void eraseMarkDeclarations(llvm::Module &module);

} // namespace tickwood
