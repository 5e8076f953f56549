#pragma once

#include "common/abi/function.h"

#include <optional>

namespace llvm {
class Function;
} // namespace llvm

namespace tickwood {

class SystemHeaders;

/// A function as its author knows it.
struct Identity {
  Function function;         ///< Its file is the real one; see recordedPath.
  bool hasLineTable = false; ///< Otherwise `function.file` is only the file being compiled.
  bool isSystem = false;     ///< From the standard library or a system header.
};

/// Nothing for code that the compiler made up, such as a thunk.
std::optional<Identity> identify(const llvm::Function &function);
/// For a compile that is not this process's own, and runs in `directory`.
std::optional<Identity> identify(const llvm::Function &function, const SystemHeaders &headers,
                                 std::string_view directory);

bool isStandardName(std::string_view name);

/// What the program may record of an absolute path, given the compile's -ffile-prefix-map.
std::string recordedPath(std::string_view path);

/// A piece of `whole` that the compiler moves to a function of its own, named `whole [label]`.
Function partOf(const Function &whole, std::string_view label);

/// The same for all constructors of a class, or all its destructors; empty for any other symbol.
std::string constructorName(std::string_view symbol);

} // namespace tickwood
