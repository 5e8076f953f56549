#pragma once

#include "common/function.h"

#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace tickwood {

/// A function as its author knows it.
struct Identity {
  Function function;
  bool hasLineTable = false; ///< Otherwise `function.file` is only the file being compiled.
  bool isSystem = false;     ///< From the standard library or a system header.
};

/// Nothing for code that the compiler made up, such as a thunk.
std::optional<Identity> identify(const llvm::Function &function);

/// A piece of `whole` that the compiler moves to a function of its own, named `whole [label]`.
Function partOf(const Function &whole, std::string_view label);

} // namespace tickwood
